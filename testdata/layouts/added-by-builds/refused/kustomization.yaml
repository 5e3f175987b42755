resources: [../web]
patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/topologySpreadConstraints
        value: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: "a b"}}}]
