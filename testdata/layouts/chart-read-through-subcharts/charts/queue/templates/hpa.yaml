apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: queue
spec:
  metrics:
    {{- toYaml .Values.metrics | nindent 4 }}
