{{- define "p" -}}
{{- if eq .Release.Namespace "prod" }}
- path: /a
  backend:
    serviceName: web
    servicePort: 80
{{- else }}
- path: /b
  backend:
    serviceName: web
    servicePort: 80
{{- end }}
{{- end }}
