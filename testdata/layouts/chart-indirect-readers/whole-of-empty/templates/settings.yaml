apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  k: {{ dig "serviceName" "none" .Values.backend | quote }}
