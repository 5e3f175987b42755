{{- define "on" }}{{ if semverCompare ">=1.10-0" .Capabilities.KubeVersion.Version }}{{ if .Values.pdb }}true{{ end }}{{ end }}{{ end }}
