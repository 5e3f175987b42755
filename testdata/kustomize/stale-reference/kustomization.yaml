resources:
  - objects.yaml
  - deploy@git.test:team/base.git
replacements:
  - source: {kind: ConfigMap, fieldPath: data.host}
    targets:
      - select: {group: extensions, version: v1beta1, kind: Ingress}
        fieldPaths: [spec.rules.0.host]
