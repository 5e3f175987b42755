resources: [../web]
patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/nodeSelector/beta.kubernetes.io~1os
        value: linux
