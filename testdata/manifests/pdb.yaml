apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: shop
spec:
  minAvailable: 2
  selector:
    matchLabels: {app: shop}
---
# An empty selector matched no pod; in v1 it matches all of them.
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: matches-nothing
spec:
  maxUnavailable: 0
  selector: {}
