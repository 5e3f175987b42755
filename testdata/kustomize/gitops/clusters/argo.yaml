apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: site
spec:
  source:
    repoURL: https://example.com/site.git
    path: elsewhere
    kustomize:
      patches:
        - target: {kind: Ingress}
          patch: '[{"op": "replace", "path": "/spec/backend/serviceName", "value": "site"}]'
  ignoreDifferences:
    - group: extensions
      kind: Ingress
      jsonPointers: [/spec/backend/serviceName]
