resources: [object.yaml]
configMapGenerator:
  - {name: site, literals: [name=east]}
replacements:
  - source: {kind: ConfigMap, fieldPath: data.name}
    targets:
      - select: {kind: Ingress}
        fieldPaths: [metadata.labels.site]
        options: {create: true}
