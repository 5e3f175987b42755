apiVersion: v2
name: failcap
version: 1.0.0
appVersion: "1.0"
