apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: listed
spec:
  backend:
    serviceName: listed
    servicePort: 80
