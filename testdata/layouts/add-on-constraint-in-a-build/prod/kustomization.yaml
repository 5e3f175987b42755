resources: [../base]
patches:
  - target: {kind: HelmRepository}
    patch: |
      - {op: replace, path: /spec/url, value: "s3://charts"}
