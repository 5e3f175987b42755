apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: read
spec:
  backend:
    serviceName: web
    servicePort: 80
