{{- define "shared.isOld" }}{{ if semverCompare "<1.25-0" .Capabilities.KubeVersion.Version }}yes{{ end }}{{ end }}
