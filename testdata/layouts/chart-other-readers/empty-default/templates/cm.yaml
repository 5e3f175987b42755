apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  {{- range .Values.paths }}
  u: "{{ .backend.serviceName }}"{{ end }}
