resources: [web.yaml]
patches:
  - target: {kind: Deployment, version: v1beta2}
    patch: |
      - op: add
        path: /spec/template/spec/nodeSelector/beta.kubernetes.io~1os
        value: linux
