apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: passed-by
spec:
  backend:
    serviceName: passed-by
    servicePort: 80
