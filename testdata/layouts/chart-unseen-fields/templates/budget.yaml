apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: budget
spec:
  selector:
    matchLabels:
      {{- tpl .Values.labels . | nindent 6 }}
