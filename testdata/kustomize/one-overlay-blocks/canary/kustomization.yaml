resources: [../base]
patches:
  # This label was part of the selector that the server made.
  - target: {kind: Deployment}
    patch: '[{"op": "add", "path": "/spec/template/metadata/labels/track", "value": "canary"}]'
