apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: fallback
spec:
  backend: {{- toYaml .Values.fallback | nindent 4 }}
