resources: [../base]
patches:
  - target: {kind: Ingress, labelSelector: site=east}
    patch: |
      - {op: replace, path: /spec/backend/serviceName, value: live}
