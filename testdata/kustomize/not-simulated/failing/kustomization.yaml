resources: [objects.yaml]
patches:
  - target: {kind: Ingress}
    patch: |
      - {op: remove, path: /spec/tls}
