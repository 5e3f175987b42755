apiVersion: {{ include "api" . }}
kind: PodDisruptionBudget
metadata:
  name: a
spec:
  minAvailable: 1
  selector:
    matchLabels:
      a: b
