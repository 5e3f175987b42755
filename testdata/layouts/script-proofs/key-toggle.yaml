apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a
    http:
      paths:
      - path: /
        backend:
          serviceName: w
          servicePort: 80
  ${OFF}backend: {serviceName: a, servicePort: 80}
