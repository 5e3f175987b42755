apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: renamed
spec:
  backend:
    serviceName: renamed
    servicePort: 80
