apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: pinned
spec:
  sources:
    - path: pinned
      targetRevision: v1.0.0
      kustomize:
        patches:
          - target: {group: extensions, version: v1beta1, kind: Ingress}
            patch: |
              - {op: replace, path: /spec/rules/0/host, value: live.test}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: tracking
spec:
  sources:
    - path: tracking
      targetRevision: main
      kustomize:
        patches:
          - target: {group: extensions, version: v1beta1, kind: Ingress}
            patch: |
              - {op: replace, path: /spec/rules/0/host, value: live.test}
