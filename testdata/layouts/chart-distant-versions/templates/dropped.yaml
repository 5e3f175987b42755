{{- if .Capabilities.APIVersions.Has "policy/v1beta1/PodDisruptionBudget" }}
apiVersion: {{ .Values.budget }}
kind: PodDisruptionBudget
metadata:
  name: dropped
spec:
  minAvailable: 1
{{- end }}
