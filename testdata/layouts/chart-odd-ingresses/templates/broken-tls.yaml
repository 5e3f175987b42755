apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: broken-tls
spec:
  {{- if .Values.tls }}
  tls:
    - hosts:
      - shop.example.com
        secretName: shop
  {{- end }}
  rules:
  {{- range .Values.hosts }}
    - host: {{ . }}
      http:
        paths:
          - backend:
              serviceName: web
              servicePort: 80
  {{- end }}
