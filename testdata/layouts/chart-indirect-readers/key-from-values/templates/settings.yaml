apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  k: {{ (index .Values .Values.which).serviceName | quote }}
