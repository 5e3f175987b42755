{{- define "p" -}}
{{- if .Capabilities.APIVersions.Has "example.com/v1" }}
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
