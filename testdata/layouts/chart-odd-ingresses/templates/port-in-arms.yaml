apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: port-in-arms
spec:
  backend:
    serviceName: web
    servicePort: {{ if .Values.tls }}secure{{ else }}8080{{ end }}
