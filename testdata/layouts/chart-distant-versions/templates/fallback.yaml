apiVersion: {{ .Values.group | default "networking.k8s.io/v1beta1" }}
kind: Ingress
metadata:
  name: fallback
spec:
  backend:
    serviceName: web
    servicePort: 80
