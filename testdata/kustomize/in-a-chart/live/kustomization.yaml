resources: [../chart/templates/ingress.yaml]
patches:
  - target: {group: extensions, version: v1beta1, kind: Ingress}
    patch: |
      - {op: replace, path: /spec/rules/0/host, value: live.test}
