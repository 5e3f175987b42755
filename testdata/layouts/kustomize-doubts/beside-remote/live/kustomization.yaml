resources: [../base, "https://example.com/team/shop.git/base"]
patches:
  - target: {kind: Ingress}
    patch: |
      - {op: replace, path: /spec/backend/serviceName, value: live}
