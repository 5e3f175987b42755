apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: queue
spec:
  metrics:
    {{- toYaml .Values.shown | nindent 4 }}
