apiVersion: v2
name: envflag2
version: 1.0.0
appVersion: "1.0"
