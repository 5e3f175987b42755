resources: [../base]
patches:
- target: {version: v1beta1}
  patch: |
    - {op: add, path: /metadata/labels, value: {a: b}}
