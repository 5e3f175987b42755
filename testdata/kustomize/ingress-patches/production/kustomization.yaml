resources: [../base]
patchesJson6902:
  - target: {group: extensions, version: v1beta1, kind: Ingress, name: shop}
    path: backend.json
replacements:
  - source: {kind: Ingress, version: v1beta1, fieldPath: spec.backend.serviceName}
    targets:
      - select: {kind: Ingress}
        fieldPaths: [spec.rules.0.http.paths.0.backend.serviceName]
