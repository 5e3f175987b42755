resources: [../base]
patches:
  - target: {kind: Ingress, labelSelector: site=copied}
    patch: |
      - {op: replace, path: /spec/backend/serviceName, value: live}
