{{- define "jobs" }}
{{- if semverCompare
  ">=1.21" .Capabilities.KubeVersion.Version }}batch/v1{{ else }}batch/v1beta1{{ end }}
{{- end }}
