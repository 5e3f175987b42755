listen: 80
backend:
  serviceName: web
  servicePort: 80
