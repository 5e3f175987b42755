apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: spelt
spec:
  backend:
    {{- toYaml .Values.spelt | nindent 4 }}
