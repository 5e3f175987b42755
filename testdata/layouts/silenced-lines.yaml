apiVersion: v1
kind: Pod
metadata:
  name: comment-would-slide
spec:
  containers:
    - command:
        - kube-apiserver
        - --insecure-port=0 # kubelift: ignore[gate]
        - --feature-gates=TTLAfterFinished=false
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: field-is-silenced
spec:
  metrics:
    - type: Resource
      resource:
        name: cpu
        targetAverageUtilization: 50 # kubelift: ignore[api]
