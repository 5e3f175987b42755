apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: broken-rules
spec:
  backend:
    serviceName: web
    servicePort: 80
  {{- if .Values.tls }}
  rules:
    - http:
        paths:
          - backend:
              serviceName: web
                servicePort: 443
  {{- end }}
