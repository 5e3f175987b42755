resources: [objects.yaml]
patches:
  - {path: "https://patches.test/host.yaml", target: {kind: Ingress}}
