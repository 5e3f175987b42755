apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: {{ .Release.Name }}-workers
spec:
  minAvailable: 1
  selector:
    {{- toYaml .Values.workers | nindent 4 }}
