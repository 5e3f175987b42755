apiVersion: v2
name: dupdef3
version: 1.0.0
appVersion: "1.0"
