{{- define "n" -}}{{- $b := .Values.other -}}{{- if .Values.flag -}}{{- $b = .Values.backend -}}{{- end -}}{{ $b.serviceName }}{{- end -}}
