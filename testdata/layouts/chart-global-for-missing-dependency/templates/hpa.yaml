apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: shop
spec:
  metrics:
    {{- toYaml .Values.global.metrics | nindent 4 }}
