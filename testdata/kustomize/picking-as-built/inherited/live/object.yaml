apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: inherited
spec:
  backend:
    serviceName: inherited
    servicePort: 80
