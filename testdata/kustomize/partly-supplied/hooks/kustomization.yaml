resources: [objects.yaml]
patches:
  - target: {name: checks}
    patch: |
      - {op: add, path: /webhooks/0/sideEffects, value: None}
