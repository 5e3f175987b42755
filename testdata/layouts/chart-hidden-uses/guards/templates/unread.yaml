{{- if include "elsewhere.isOld" . }}
apiVersion: policy/v1beta1
kind: PodSecurityPolicy
{{- end }}
