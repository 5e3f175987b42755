apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: shop
spec:
  metrics:
    {{- toYaml .Values.queue.own | nindent 4 }}
