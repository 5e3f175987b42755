{{- define "web" }}{{ .Values.web }} # the public port
{{ end }}
{{- define "pathType" }}{{ .Values.pathType }}{{ end }}
