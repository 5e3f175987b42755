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
        value: --feature-gates=TTLAfterFinished=true,InPlacePodVerticalScaling=true
