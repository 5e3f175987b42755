resources: [../base]
patches:
  - target: {kind: Ingress}
    patch: |
      - {op: replace, path: /spec/rules/-1/http/paths/-1/backend/servicePort, value: 81}
