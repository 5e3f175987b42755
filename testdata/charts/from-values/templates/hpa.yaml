{{- if .Values.autoscaling.enabled }}
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: {{ .Release.Name }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ .Release.Name }}
  maxReplicas: 5
  {{- with .Values.autoscaling.metrics }}
  metrics:
{{ toYaml . | indent 4 }}
  {{- end }}
{{- end }}
