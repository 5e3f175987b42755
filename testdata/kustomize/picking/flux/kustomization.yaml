resources: [objects.yaml]
patches:
  - target: {group: extensions, version: v1beta1, kind: Ingress}
    patch: |
      - {op: replace, path: /spec/rules/0/host, value: live.test}
  - patch: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: apps}
      spec: {interval: 1m}
