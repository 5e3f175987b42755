apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: capitals
spec:
  backend:
    serviceName: capitals
    servicePort: 80
