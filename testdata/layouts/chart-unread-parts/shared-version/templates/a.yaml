apiVersion: {{ include "v" . }}
kind: Ingress
metadata:
  name: a
spec:
  backend:
    serviceName: web
    servicePort: 80
