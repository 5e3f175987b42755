apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: front
spec:
  backend:
    {{- toYaml .Values.front | nindent 4 }}
---
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: admin
spec:
  backend:
    {{- toYaml .Values.admin | nindent 4 }}
