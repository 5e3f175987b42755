{{- define "b" -}}
serviceName: web
servicePort: 80
{{- end -}}
