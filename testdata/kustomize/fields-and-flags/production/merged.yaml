apiVersion: apps/v1
kind: Deployment
metadata:
  name: merged
spec:
  template:
    spec:
      nodeSelector:
        beta.kubernetes.io/arch: arm64
