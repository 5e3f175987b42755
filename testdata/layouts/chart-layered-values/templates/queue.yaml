apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: queue
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  maxReplicas: 3
  metrics:
  - type: External
    external:
      metricName: m
      targetValue: 30
      {{- with .Values.queue }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
