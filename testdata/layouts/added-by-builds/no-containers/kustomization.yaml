resources: [../web]
patches:
  - path: profile.yaml
