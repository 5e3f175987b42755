{{- if include (printf "on.%s" .Values.mode) . }}
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: a
spec:
  minAvailable: 1
  selector:
    matchLabels: {a: b}
{{- end }}
