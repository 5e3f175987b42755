apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  {{- range $k := list "paths" }}{{ range index $.Values $k }}
  u: "{{ .backend.serviceName }}"{{ end }}{{ end }}
