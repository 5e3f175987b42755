apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: a
spec:
  backend:
    {{- include "b" . | nindent 4 }}
