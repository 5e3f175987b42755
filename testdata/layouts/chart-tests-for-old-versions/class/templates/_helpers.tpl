{{- define "api" -}}{{ if .Capabilities.APIVersions.Has "networking.k8s.io/v1beta1" }}networking.k8s.io/v1beta1{{ else }}extensions/v1beta1{{ end }}{{- end }}
