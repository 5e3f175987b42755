apiVersion: v2
name: noelse
version: 1.0.0
appVersion: "1.0"
