apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  k: {{ len .Values.backend | quote }}
