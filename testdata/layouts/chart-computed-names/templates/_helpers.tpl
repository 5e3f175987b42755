{{- define "group" -}}{{ .Values.group }}{{- end }}
