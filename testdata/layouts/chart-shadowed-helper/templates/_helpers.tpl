{{- define "be" -}}
serviceName: p
servicePort: 80
{{- end }}
