apiVersion: v2
name: empty-values
version: 1.0.0
