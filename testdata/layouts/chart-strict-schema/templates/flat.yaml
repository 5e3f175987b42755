apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: flat
spec:
  backend:
    {{- toYaml .Values.flat | nindent 4 }}
