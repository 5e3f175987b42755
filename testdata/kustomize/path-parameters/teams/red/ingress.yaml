apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: red
spec:
  backend:
    serviceName: red
    servicePort: 80
