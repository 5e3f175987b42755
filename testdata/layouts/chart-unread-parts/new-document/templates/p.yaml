apiVersion: {{ include "v" . }}
kind: PodDisruptionBudget
metadata:
  name: a
spec:
  selector:
    matchLabels: {a: b}
{{- if eq (include "v" .) "policy/v1" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: extra
{{- end }}
