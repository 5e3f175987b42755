apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  {{- range list .Values.paths }}{{ range . }}
  u: "{{ .backend.serviceName }}"{{ end }}{{ end }}
