{{- define "x" -}}
apiVersion: {{ .root.Values.v }}
kind: PodDisruptionBudget
metadata:
  name: a
{{- end }}
