{{- define "api" -}}{{- if .Release.IsUpgrade -}}policy/v1{{- else -}}policy/v1beta1{{- end -}}{{- end -}}
