resources: [objects.yaml]
labels:
  - pairs: {tier: web}
patches:
  - target: {kind: Ingress}
    patch: |
      - {op: replace, path: /metadata/name, value: shop1}
