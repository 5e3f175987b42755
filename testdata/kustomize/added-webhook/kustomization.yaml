resources: [webhooks.yaml]
patches:
  - path: patch.yaml
