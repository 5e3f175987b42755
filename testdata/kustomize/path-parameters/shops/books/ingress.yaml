apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: books
spec:
  backend:
    serviceName: books
    servicePort: 80
