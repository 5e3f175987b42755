# args: --target 1.34 --unsafe-fixes
apiVersion: extensions/v1
kind: Ingress
metadata: {name: replaced-blindly}
spec:
  backend: {serviceName: web, servicePort: 80}
---
apiVersion: v1
kind: RoleBinding
metadata: {name: no-group}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects:
  - kind: ServiceAccount
    name: default
---
{"kind": "PodSecurityPolicy", "metadata": {"name": "gone"}, "apiVersion": "policy/v1"}
---
apiVersion: apps/v1
kind: Deploymnet
metadata: {name: misspelt}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: custom}
---
apiVersion: ${API}
kind: Ingress
metadata: {name: substituted}
