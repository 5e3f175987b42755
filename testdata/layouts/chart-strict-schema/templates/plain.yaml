apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: plain
spec:
  backend:
    {{- toYaml .Values.plain | nindent 4 }}
