apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  rules:
    - host: {{ index .Values (printf "%sHost" .Chart.Name) }}
      http:
        paths:
          - backend: {{- toYaml .Values.backend | nindent 14 }}
