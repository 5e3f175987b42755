apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: many-metrics
spec:
  scaleTargetRef:
    apiVersion: extensions/v1beta1
    kind: Deployment
    name: shop
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        targetAverageUtilization: 70 # per cent of the request
    - type: Resource
      resource: {name: memory, targetAverageValue: 500Mi}
    - type: Pods
      pods:
        metricName: open_carts
        selector:
          matchLabels: {state: active}
        targetAverageValue: 1k
    # `target` names the object here, and the goal in v2.
    - type: Object
      object:
        target:
          apiVersion: extensions/v1beta1
          kind: Ingress
          name: shop
        metricName: requests_per_second
        targetValue: 2k
    - type: External
      external:
        metricName: queue_length
        metricSelector:
          matchLabels: {queue: orders}
        targetAverageValue: "30"
    - type: External
      external:
        metricName: oldest_message_seconds
        targetValue: 60
---
apiVersion: autoscaling/v2beta2
kind: HorizontalPodAutoscaler
metadata:
  name: version-only
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cart}
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 80}
