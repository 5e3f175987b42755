resources: [objects.yaml]
patches:
  - target: {version: v1beta1, kind: Ingress}
    patch: |
      - {op: remove, path: /spec/rules/0/host}
  - target: {version: v1, kind: Ingress}
    patch: |
      - {op: remove, path: /spec/rules/0/host}
