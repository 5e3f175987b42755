{{- if .Values.useNewApiVersion }}
apiVersion: policy/v1
{{- else }}
apiVersion: policy/v1beta1
{{- end }}
kind: PodDisruptionBudget
metadata:
  name: a
spec:
  selector:
    matchLabels: {a: b}
