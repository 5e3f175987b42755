apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  u: {{ tpl .Values.url . }}
