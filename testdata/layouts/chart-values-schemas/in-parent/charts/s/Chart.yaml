apiVersion: v2
name: s
version: 1.0.0
