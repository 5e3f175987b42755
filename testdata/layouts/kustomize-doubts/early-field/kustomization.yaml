resources: [object.yaml]
patches:
  - target: {kind: Ingress}
    patch: |
      - {op: add, path: /spec/defaultBackend, value: {service: {name: shop, port: {number: 80}}}}
