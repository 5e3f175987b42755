apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: two-values
spec:
  metrics:
    - type: Resource
      resource:
        name: cpu
        targetAverageValue: 500m
        target:
          averageUtilization: 70
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: other-type
spec:
  metrics:
    - type: Resource
      resource:
        name: cpu
        targetAverageUtilization: 50
        target:
          type: AverageValue
