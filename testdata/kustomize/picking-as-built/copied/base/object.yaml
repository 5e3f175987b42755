apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: copied
spec:
  backend:
    serviceName: copied
    servicePort: 80
