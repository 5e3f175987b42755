apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: beside-remote
spec:
  backend:
    serviceName: beside-remote
    servicePort: 80
