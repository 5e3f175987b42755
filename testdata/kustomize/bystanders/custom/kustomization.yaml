resources: [objects.yaml]
patches:
  - target: {name: shop}
    patch: |
      - {op: add, path: /spec/backend, value: {serviceName: shop, servicePort: 80}}
