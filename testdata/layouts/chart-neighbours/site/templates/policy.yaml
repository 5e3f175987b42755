{{- if include "shared.isOld" . }}
apiVersion: policy/v1beta1
kind: PodSecurityPolicy
{{- end }}
