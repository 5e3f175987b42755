resources: [objects.yaml]
patches:
  - {path: patch.txt, target: {kind: Ingress}}
