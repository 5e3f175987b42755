{{ if .Capabilities.APIVersions.Has "policy/v1beta1/PodSecurityPolicy" }}{{ include "x" . }}{{ end }}
