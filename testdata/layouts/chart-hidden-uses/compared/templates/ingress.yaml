apiVersion: {{ include "api" . }}
kind: Ingress
metadata:
  name: site
spec:
  backend:
    serviceName: site
    servicePort: 80
