backend:
  serviceName: web
  servicePort: 80
t: x
