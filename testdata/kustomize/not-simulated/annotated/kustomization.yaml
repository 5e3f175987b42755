resources: [objects.yaml]
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /metadata/annotations/stage, value: live}
      - {op: replace, path: /spec/template/metadata/labels/app, value: live}
