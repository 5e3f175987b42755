apiVersion: v2
name: chart-odd-ingresses
version: 1.0.0
