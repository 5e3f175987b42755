apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: load
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: site}
  maxReplicas: 3
  metrics:
    {{- toYaml .Values.scaling.metrics | nindent 4 }}
