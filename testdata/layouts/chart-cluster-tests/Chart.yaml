apiVersion: v2
name: chart-cluster-tests
version: 1.0.0
kubeVersion: ">=1.23.0"
