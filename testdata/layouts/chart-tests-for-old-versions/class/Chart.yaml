apiVersion: v2
name: guardclass2
version: 1.0.0
appVersion: "1.0"
