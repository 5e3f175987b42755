{{- define "api" -}}
{{- if .Values.legacy -}}extensions/v1beta1{{- else -}}networking.k8s.io/v1beta1{{- end -}}
{{- end -}}

{{- define "backend" -}}
serviceName: site
servicePort: {{ .Values.port }}
{{- end }}

{{- define "admin" -}}
{{- if .Values.admin }}
- path: /admin
  backend:
    serviceName: admin
    servicePort: http
{{- end }}
{{- end }}
