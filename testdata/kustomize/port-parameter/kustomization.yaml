resources: [ingress.yaml]
patches:
  - target: {kind: Ingress}
    patch: |
      - op: replace
        path: /spec/backend/servicePort
        value: {{port}}
