apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: a
spec:
  backend:
    serviceName: a
    servicePort: 80
---
{{- if .Values.a -}}
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: b
spec:
  backend:
    serviceName: b
    servicePort: 80
{{- end }}
