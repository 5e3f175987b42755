apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: a
spec:
  {{- with default dict .Values.a }}{{ if .enabled }}
  {{- with default dict .tls }}{{ if not .enabled }}
  backend:
    serviceName: web
    servicePort: 80
  {{- end }}{{ end }}{{ end }}{{ end }}
