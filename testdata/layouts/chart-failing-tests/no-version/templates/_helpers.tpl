{{- define "api" -}}{{ if .Capabilities.APIVersions.Has "policy/v1beta1" }}policy/v1beta1{{ end }}{{- end }}
