apiVersion: v2
name: mixed
version: 1.0.0
