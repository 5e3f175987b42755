apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: local
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: web}
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: printed
  annotations:
    config.kubernetes.io/local-config: "false"
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: web}
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: deleted
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: web}
