apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [objects.yaml]
patches:
  - target: {group: extensions, version: v1beta1, kind: Ingress}
    patch: |
      - {op: replace, path: /spec/rules/0/host, value: live.test}
