resources: [../control]
patches:
  - path: flags.yaml
  - target: {kind: Pod}
    patch: |
      - op: replace
        path: /spec/containers/0/command/2
        value: --v=4
