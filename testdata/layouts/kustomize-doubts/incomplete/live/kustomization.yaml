resources: [../base]
patches:
  - target: {kind: CronJob}
    patch: |
      - {op: remove, path: /spec/schedule}
