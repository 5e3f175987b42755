apiVersion: v2
name: chart-unseen-fields
version: 1.0.0
