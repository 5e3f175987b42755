apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: two-arms
spec:
  metrics:
    - type: Resource
      resource:
        name: cpu
        {{- if .Values.rate }}
        targetAverageValue: 500m
        {{- end }}
        {{- if .Values.cpu }}
        targetAverageUtilization: 70
        {{- end }}
