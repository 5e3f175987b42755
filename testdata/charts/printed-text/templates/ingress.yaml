{{- $web := include "web" . }}
{{- $port := $web }}
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  rules:
    - http:
        paths:
          - path: /
            pathType: {{ template "pathType" . }}
            backend:
              serviceName: shop
              servicePort: {{ $port }}
          - path: /admin
            pathType: {{ .Values.pathType | toYaml }}
            backend:
              serviceName: shop
              servicePort: {{ .Values.admin }}
