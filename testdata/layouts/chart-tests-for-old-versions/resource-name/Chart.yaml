apiVersion: v2
name: kcmin
version: 1.0.0
appVersion: "1.0"
