apiVersion: v2
name: chart-fields-from-values
version: 1.0.0
