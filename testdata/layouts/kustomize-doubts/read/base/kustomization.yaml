resources: [object.yaml]
configMapGenerator:
  - {name: record, literals: [version=none]}
replacements:
  - source: {kind: Ingress, fieldPath: apiVersion}
    targets:
      - select: {kind: ConfigMap}
        fieldPaths: [data.version]
