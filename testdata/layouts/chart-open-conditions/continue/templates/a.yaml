{{- range .Values.l }}
{{- if semverCompare ">=1.25-0" $.Capabilities.KubeVersion.Version }}{{ continue }}{{ end }}
---
apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata:
  name: {{ . }}
{{- end }}
