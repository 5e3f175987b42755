apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: generated
spec:
  backend:
    serviceName: generated
    servicePort: 80
