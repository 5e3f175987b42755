{{- define "x" -}}
apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata:
  name: a
{{- end }}
