apiVersion: v2
name: chart-versions-from-values
version: 1.0.0
kubeVersion: ">=1.14.0-0"
