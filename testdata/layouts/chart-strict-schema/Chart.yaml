apiVersion: v2
name: chart-strict-schema
version: 1.0.0
