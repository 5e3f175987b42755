apiVersion: v2
name: guardwh
version: 1.0.0
appVersion: "1.0"
