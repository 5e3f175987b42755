{{- define "be" -}}
serviceName: s
servicePort: 80
{{- end }}
