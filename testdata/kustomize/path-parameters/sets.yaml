apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: folders
spec:
  generators:
    - git: {directories: [{path: shops/*}]}
  template:
    spec:
      source:
        path: "{{path}}"
        kustomize:
          patches:
            - target: {kind: Ingress}
              patch: |
                - {op: replace, path: /spec/backend/serviceName, value: live}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: listed
spec:
  generators:
    - list: {elements: [{team: red}]}
  template:
    spec:
      source:
        path: "teams/{{ .team }}"
        kustomize:
          patches:
            - target: {kind: Ingress}
              patch: |
                - {op: replace, path: /spec/backend/serviceName, value: live}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: clusters
spec:
  generators:
    - clusters: {}
  template:
    spec:
      source:
        path: "sites/{{name}}"
        kustomize:
          patches:
            - target: {kind: Ingress}
              patch: |
                - {op: replace, path: /spec/backend/serviceName, value: live}
