apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: east
spec:
  backend:
    serviceName: east
    servicePort: 80
