apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: x
spec:
  rules:
  - host: a.example.com
    http:
      paths:
      - path: /
        backend:
          {{- include "be" . | nindent 10 }}
