{{- define "n.a" -}}a{{- end -}}{{- define "n.b" -}}{{ .Values.backend.serviceName }}{{- end -}}
