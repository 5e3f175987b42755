apiVersion: v2
name: selector
version: 1.0.0
appVersion: "2.3"
