apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  u: {{ dict "a" (dict "b" .Values.paths) | toJson | quote }}
