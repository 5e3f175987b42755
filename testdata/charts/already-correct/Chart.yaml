apiVersion: v2
name: already-correct
version: 1.0.0
kubeVersion: ">=1.16-0"
