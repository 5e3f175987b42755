# args: --target 1.37 --target istio=1.30 --deprecated --unsafe-fixes
apiVersion: authentication.istio.io/v1alpha1
kind: Policy
metadata:
  name: default
spec:
  peers:
    - mtls: {}
---
apiVersion: rbac.istio.io/v1alpha1
kind: ServiceRole
metadata:
  name: reader
spec:
  rules:
    - services: ["*"]
      methods: [GET]
---
apiVersion: rbac.istio.io/v1alpha1
kind: AuthorizationPolicy
metadata:
  name: readers
spec: {}
---
apiVersion: config.istio.io/v1alpha2
kind: rule
metadata:
  name: count-requests
spec:
  actions:
    - handler: prometheus
      instances: [requests]
