apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  k: {{ include (printf "n.%s" .Values.mode) . | quote }}
