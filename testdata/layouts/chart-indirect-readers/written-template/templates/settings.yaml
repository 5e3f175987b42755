apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  k: {{ tpl (.Values.t | default "{{ .Values.backend.serviceName }}") . | quote }}
