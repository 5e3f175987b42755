resources: [object.yaml]
transformers:
  - |
    apiVersion: builtin
    kind: PatchTransformer
    metadata: {name: site}
    path: patch.yaml
