resources: [../control]
patches:
  - {path: flags.yaml, target: {kind: Pod}}
