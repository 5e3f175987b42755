apiVersion: v2
name: refused
version: 1.0.0
