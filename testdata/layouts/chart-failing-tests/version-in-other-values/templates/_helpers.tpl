{{- define "api" -}}
{{- if .Values.api -}}
{{- .Values.api -}}
{{- else if semverCompare "<1.21-0" .Capabilities.KubeVersion.Version -}}
policy/v1beta1
{{- else -}}
policy/v1
{{- end -}}
{{- end -}}
