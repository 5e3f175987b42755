apiVersion: v2
name: printed-text
version: 1.0.0
