resources: [../base]
patches:
  - target: {name: shop}
    patch: |
      - {op: replace, path: /spec/backend/serviceName, value: live}
