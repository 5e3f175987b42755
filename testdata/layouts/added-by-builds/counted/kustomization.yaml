resources: [../control]
patches:
  - target: {kind: Pod}
    patch: |
      - op: add
        path: /spec/containers/0/command/-
        value: --insecure-port=0
      - op: add
        path: /spec/containers/0/command/-
        value: --v=2
      - op: add
        path: /spec/containers/0/command/-
        value: --profiling=false
  - target: {kind: Pod}
    patch: |
      - op: replace
        path: /spec/containers/0/command/3
        value: --v=4
