apiVersion: v1
kind: ConfigMap
metadata:
  name: audit
data:
  policy.yaml: |
    apiVersion: audit.k8s.io/v1beta1
    kind: Policy
    rules:
      - level: Metadata # never the bodies
