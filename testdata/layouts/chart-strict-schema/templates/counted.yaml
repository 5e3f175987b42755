apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: counted
spec:
  backend:
    {{- toYaml .Values.counted | nindent 4 }}
