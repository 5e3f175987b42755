apiVersion: builtin
kind: PrefixTransformer
metadata: {name: backends}
prefix: live-
fieldSpecs:
  - path: spec/backend/serviceName
