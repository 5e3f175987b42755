apiVersion: v2
name: chart-changed-maps
version: 1.0.0
