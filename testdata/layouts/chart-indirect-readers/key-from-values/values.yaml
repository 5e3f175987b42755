backend:
  serviceName: web
  servicePort: 80
which: other
other:
  serviceName: o
