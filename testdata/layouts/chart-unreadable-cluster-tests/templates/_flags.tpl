{{- define "is-recent" -}}
{{- if semverCompare ">=1.21-0" .Capabilities.KubeVersion.Version }}true{{ end -}}
{{- end -}}
{{- define "store-flags" -}}
{{- $isRecent := include "is-recent" . -}}
{{- $_ := set .Values.cluster "hasBatch" $isRecent -}}
{{- end -}}
{{- define "batch" -}}
{{- if .Values.cluster.hasBatch }}batch/v1{{ else }}batch/v1beta1{{ end -}}
{{- end -}}
