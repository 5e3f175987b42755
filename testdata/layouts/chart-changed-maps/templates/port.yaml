apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: port
spec:
  backend:
    serviceName: web
    servicePort: {{ include "next-port" . }}
