apiVersion: v2
name: dyninc
version: 1.0.0
appVersion: "1.0"
