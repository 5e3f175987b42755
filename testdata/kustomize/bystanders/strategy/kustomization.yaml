resources: [objects.yaml]
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/strategy/type, value: Recreate}
