resources: [../base]
openapi: {path: schema.json}
patches:
  - path: patch.yaml
