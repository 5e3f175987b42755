resources: [object.yaml]
replacements:
  - source: {kind: Ingress}
    targets:
      - select: {kind: Ingress}
        fieldPaths: [metadata.labels.site]
        options: {create: true}
