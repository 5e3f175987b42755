{{- define "selector.agentLabels" -}}
app: agent
release: {{ .Release.Name }}
{{- end }}
