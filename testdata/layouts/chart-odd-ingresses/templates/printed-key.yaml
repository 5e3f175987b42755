apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: printed-key
spec:
  rules:
    - host: shop.example.com
      {{ .Values.protocol }}:
        paths:
          - backend:
              serviceName: web
              servicePort: 80
