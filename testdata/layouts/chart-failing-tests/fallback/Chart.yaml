apiVersion: v2
name: twoarms
version: 1.0.0
appVersion: "1.0"
