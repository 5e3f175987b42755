apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: waking
spec:
  backend:
    serviceName: waking
    servicePort: 80
