apiVersion: {{ include "api" . }}
kind: Ingress
metadata:
  name: x
spec:
  rules:
  - host: a.example.com
    http:
      paths:
      - path: /
        {{- if .Capabilities.APIVersions.Has "networking.k8s.io/v1/ingress" }}
        pathType: Prefix
        backend: {service: {name: s, port: {number: 80}}}
        {{- else }}
        backend:
          serviceName: s
          servicePort: 80
        {{- end }}
