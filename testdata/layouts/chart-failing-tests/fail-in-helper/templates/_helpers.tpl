{{- define "api" -}}{{ if semverCompare "^1.7-0, <1.25-0" .Capabilities.KubeVersion.GitVersion }}policy/v1beta1{{ else }}{{ fail "unsupported" }}{{ end }}{{- end }}
