{{- define "on.a" }}{{ end }}{{ define "on.b" }}y{{ end }}
