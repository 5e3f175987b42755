resources: [objects.yaml]
namePrefix: live-
replacements:
  - source: {kind: Deployment}
    targets:
      - select: {kind: Deployment}
        fieldPaths: [spec.template.metadata.labels.app]
