backend:
  serviceName: web
  servicePort: 80
flag: false
other:
  serviceName: o
