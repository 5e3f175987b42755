# The version was swapped and the body was not.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: new-version-old-body
spec:
  rules:
    - http:
        paths:
          - path: /
            backend:
              serviceName: shop
              servicePort: 80
---
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: old-version-new-body
spec:
  defaultBackend:
    service:
      name: shop
      port: {number: 80}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: no-selector
spec:
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers: [{name: shop, image: example.com/shop:1.4}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: old-metric
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  maxReplicas: 3
  metrics:
    - type: Resource
      resource:
        name: cpu
        targetAverageUtilization: 70
