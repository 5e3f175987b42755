apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: a
spec:
  backend:
    {{- include "lib.backend" (dict "value" .Values.backend) | nindent 4 }}
