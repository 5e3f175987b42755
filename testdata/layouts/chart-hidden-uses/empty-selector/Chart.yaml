apiVersion: v2
name: empty-selector
version: 1.0.0
