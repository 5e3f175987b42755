apiVersion: external-secrets.io/v1beta1
kind: ExternalSecret
metadata:
  name: database
spec:
  target:
    template:
      engineVersion: {{ .Values.engine }}
