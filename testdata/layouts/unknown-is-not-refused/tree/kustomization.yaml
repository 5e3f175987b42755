resources:
  - services.yaml
  - alone.yaml
patches:
  - path: exposed.yaml
