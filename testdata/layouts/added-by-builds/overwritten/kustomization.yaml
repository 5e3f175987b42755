resources: [../control]
patches:
  - target: {kind: Pod}
    patch: |
      - op: replace
        path: /spec/containers/0/command/1
        value: --insecure-port=0
      - op: add
        path: /spec/containers/0/command/-
        value: --v=2
