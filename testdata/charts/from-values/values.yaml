ingress:
  enabled: true
  # Copied into the Ingress as they are.
  paths:
    - path: /
      backend:
        serviceName: shop
        servicePort: 80
autoscaling:
  enabled: false
  metrics:
    - type: Resource
      resource:
        name: cpu
        targetAverageUtilization: 70 # per cent
