apiVersion: v2
name: indirect
version: 1.0.0
