{{- define "paths" -}}{{ range .value }}{{ toYaml (list (dict "path" .path "backend" (dict "serviceName" .backend.serviceName "servicePort" .backend.servicePort))) }}{{ end }}{{- end }}
