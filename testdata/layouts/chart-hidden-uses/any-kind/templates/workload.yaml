apiVersion: apps/v1beta1
kind: {{ .Values.workload }}
spec:
  selector:
    matchLabels: {app: a}
