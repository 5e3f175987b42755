apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: key
spec:
  metrics:
    - type: Pods
      pods:
        metricName: load
        {{ .Values.field }}: 3
