apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: indented
spec:
  metrics:
    - type: Pods
      pods:
        metricName: queue
        selector:
{{ toYaml .Values.labels | indent 10 }}
        targetAverageValue: 3
