apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  watch: {{ .Values.v }}
