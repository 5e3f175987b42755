apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: from-the-end
spec:
  backend:
    serviceName: from-the-end
    servicePort: 80
  rules:
    - http:
        paths:
          - backend: {serviceName: api, servicePort: 80}
