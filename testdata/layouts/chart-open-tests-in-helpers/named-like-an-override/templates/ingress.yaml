apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - http:
      paths:
      - path: /
        backend:
          serviceName: web
          servicePort: 80
      {{- if .Values.app.apiVersion }}
      - path: /{{ .Values.app.apiVersion }}
        backend:
          serviceName: web
          servicePort: 80
      {{- end }}
