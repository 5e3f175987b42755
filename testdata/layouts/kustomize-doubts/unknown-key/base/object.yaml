apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: unknown-key
spec:
  backend:
    serviceName: unknown-key
    servicePort: 80
