resources: [workloads.yaml]
patches:
  - target: {kind: Deployment, group: extensions}
    patch: "[{op: add, path: /spec/replicas, value: 3}]"
