apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  k: {{ .Values.PathValue "backend.serviceName" | quote }}
