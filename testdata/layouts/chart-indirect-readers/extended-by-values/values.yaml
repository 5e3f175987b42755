extra:
  backend:
    serviceName: web
    servicePort: 80
