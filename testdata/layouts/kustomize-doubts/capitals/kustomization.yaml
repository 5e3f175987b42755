resources: [object.yaml]
replacements:
  - sourceValue: live
    targets:
      - select: {Version: v1beta1}
        fieldPaths: [spec.backend.serviceName]
