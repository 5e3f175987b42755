resources: [../base]
patches:
  - target: {kind: Ingress, version: v1}
    patch: |
      - {op: add, path: /spec/tls, value: [{secretName: live}]}
