resources: [../base]
commonAnnotations: {kubernetes.io/ingress.class: alb}
patches:
  - target: {kind: Pod, name: indexed}
    patch: |
      - {op: replace, path: /spec/containers/0/command/2, value: --v=5}
  - target: {kind: Pod, name: appended}
    patch: |
      - {op: add, path: /spec/containers/0/command/-, value: --profiling=false}
  - target: {name: overridden}
    patch: |
      - {op: replace, path: /spec/template/spec/nodeSelector/beta.kubernetes.io~1arch, value: arm64}
  - path: merged.yaml
