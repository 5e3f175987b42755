apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: ranged
spec:
  backend:
    serviceName: web
    servicePort: {{ range .Values.ports }}{{ . }}{{ end }}
