resources: [objects.yaml]
patches:
  - target: {group: extensions, version: v1beta1}
    patch: |
      - {op: add, path: /metadata/labels, value: {tier: web}}
