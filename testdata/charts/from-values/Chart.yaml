apiVersion: v2
name: from-values
version: 1.0.0
