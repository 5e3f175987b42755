apiVersion: v2
name: prodapi3
version: 1.0.0
appVersion: "1.0"
