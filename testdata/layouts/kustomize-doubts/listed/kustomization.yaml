resources: [object.yaml]
patches:
  - patch: |
      apiVersion: v1
      kind: List
      items:
        - {apiVersion: networking.k8s.io/v1beta1, kind: Ingress, metadata: {name: listed, labels: {site: east}}}
