backend:
  serviceName: web
  servicePort: 80
mode: a
