apiVersion: {{ include "api" . }}
kind: PodDisruptionBudget
metadata:
  name: x
spec:
  minAvailable: 1
  selector: {matchLabels: {a: b}}
