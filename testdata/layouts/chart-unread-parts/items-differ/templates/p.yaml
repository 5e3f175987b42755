{{- range .Values.pdbs }}
---
apiVersion: {{ .version }}
kind: PodDisruptionBudget
metadata:
  name: a
spec:
  minAvailable: 1
  selector:
    matchLabels: {a: b}
{{- end }}
