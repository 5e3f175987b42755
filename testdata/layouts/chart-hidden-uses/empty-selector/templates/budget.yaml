{{- define "labels" }}
{{- with .Values.app }}
app: {{ . }}
{{- end }}
{{- end }}
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
spec:
  selector:
    matchLabels:
      {{- include "labels" . | nindent 6 }}
