{{- define "v" -}}policy/v1beta1{{- end }}
