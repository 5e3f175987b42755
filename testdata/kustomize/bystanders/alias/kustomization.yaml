resources: [objects.yaml]
patches:
  - target: &old {group: extensions, version: v1beta1, kind: Ingress}
    patch: |
      - {op: add, path: /spec/rules/0/host, value: a.test}
  - target: {<<: *old, kind: Deployment}
    patch: |
      - {op: add, path: /spec/replicas, value: 3}
