paths:
  - path: /
    backend:
      serviceName: web
