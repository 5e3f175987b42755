apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: a
spec:
  backend:
    {{- toYaml .Values.backend | nindent 4 }}
