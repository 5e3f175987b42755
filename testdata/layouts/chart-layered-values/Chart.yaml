apiVersion: v2
name: chart-layered-values
version: 1.0.0
