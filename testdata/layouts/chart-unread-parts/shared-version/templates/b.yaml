apiVersion: {{ include "v" . }}
kind: Ingress
metadata:
  name: b
  annotations: {{ "{" }}
    a: b }
spec:
  backend:
    serviceName: web
    servicePort: 80
