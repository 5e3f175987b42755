apiVersion: v2
name: chart-unreadable-cluster-tests
version: 1.0.0
