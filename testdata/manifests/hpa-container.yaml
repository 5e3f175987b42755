# v2beta1 has this metric in its schema, but 1.21 and 1.24 lose `container` on reading it and refuse the object.
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: one-container
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  maxReplicas: 10
  metrics:
    - type: ContainerResource
      containerResource:
        name: cpu
        container: shop
        targetAverageUtilization: 60
