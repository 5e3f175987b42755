apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: z
spec:
  rules:
  - host: a.example.com
    http:
      paths:
      - path: /
        backend:
          {{- include "be" . | nindent 10 }}
