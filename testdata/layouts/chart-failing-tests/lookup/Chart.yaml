apiVersion: v2
name: lookup
version: 1.0.0
appVersion: "1.0"
