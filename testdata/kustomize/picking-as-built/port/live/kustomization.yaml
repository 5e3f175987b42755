resources: [../base]
replacements:
  - sourceValue: "8080"
    targets:
      - select: {kind: Ingress}
        fieldPaths: [spec.backend.servicePort]
