apiVersion: v2
name: chart-printed-file
version: 1.0.0
