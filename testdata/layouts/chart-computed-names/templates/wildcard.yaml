apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: wildcard
spec:
  rules:
{{- range .Values.hosts }}
  - host: {{ . | quote }}
    http:
      paths:
      - path: {{ $.Values.path }}
        backend: {serviceName: web, servicePort: 80}
{{- end }}
