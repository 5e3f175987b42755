apiVersion: {{ include "api" . }}
kind: Ingress
metadata:
  name: site
spec:
  rules:
    - http:
        paths:
          - path: /
            backend:
              {{- include "backend" . | nindent 14 }}
          {{- include "admin" . | nindent 10 }}
