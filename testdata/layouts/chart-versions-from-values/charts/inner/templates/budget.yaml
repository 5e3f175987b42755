apiVersion: {{ .Values.global.budgetApi }}
kind: PodDisruptionBudget
metadata:
  name: inner
