apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: hashed
spec:
  backend:
    serviceName: web
    servicePort: 80
