ingress:
  paths:
    - path: /checkout
      backend:
        serviceName: checkout
        servicePort: https
autoscaling:
  enabled: true
