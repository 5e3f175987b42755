apiVersion: {{ include "api" . }}
kind: Ingress
metadata:
  name: x
spec:
  {{- if eq (include "api" .) "networking.k8s.io/v1beta1" }}
  ingressClassName: nginx
  {{- end }}
  rules:
  - host: a.example.com
    http:
      paths:
      - path: /
        backend:
          serviceName: s
          servicePort: 80
