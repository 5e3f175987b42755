{{- if .Capabilities.APIVersions.Has "policy/v1beta1" }}
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
{{- end }}
{{- if .Capabilities.APIVersions.Has "batch/v1beta1" }}
---
apiVersion: batch/v1beta1
kind: CronJob
{{- end }}
