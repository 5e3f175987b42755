apiVersion: v2
name: chart-included-by-path
version: 1.0.0
