{{- if .Values.budget.enabled }}
# Both arms are gone by now.
{{- if semverCompare ">=1.5-0" .Capabilities.KubeVersion.GitVersion }}
apiVersion: policy/v1beta1
{{- else }}
apiVersion: policy/v1alpha1
{{- end }}
kind: PodDisruptionBudget
metadata:
  name: {{ .Release.Name }}
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app: {{ .Release.Name }}
{{- end }}
