{{- define "be.a" -}}
serviceName: p
servicePort: 80
{{- end }}
{{- define "be.b" -}}
serviceName: q
servicePort: 80
{{- end }}
