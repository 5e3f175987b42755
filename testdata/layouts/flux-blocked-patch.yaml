# args: --target 1.34
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop}
spec:
  path: ./elsewhere
  sourceRef: {kind: GitRepository, name: shop}
  patches:
    - target: {kind: Ingress}
      patch: |
        - op: replace
          path: /spec/rules/0/http/paths/0/backend/serviceName
          value: shop
        - op: remove
          path: /spec/rules/1/http/paths/0/backend/servicePort
---
apiVersion: example.com/v1
kind: Thing
spec:
  targetRef: {apiVersion: v1, kind: Policy, name: p}
