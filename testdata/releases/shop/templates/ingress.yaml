apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: {{ .Release.Name }}
spec:
  {{- if .Values.defaultBackend }}
  backend:
    serviceName: fallback
    servicePort: 80
  {{- end }}
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /
            backend:
              serviceName: {{ .Release.Name }}
              servicePort: http
