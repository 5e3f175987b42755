resources: [object.yaml]
patches:
  - target: {kind: Ingress}
    options: {allowNameChange: true}
    patch: '{kind: Ingress, metadata: {name: shop}}'
