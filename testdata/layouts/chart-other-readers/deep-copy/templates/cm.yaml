apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  {{- $v := deepCopy .Values }}
  u: "{{ (first $v.paths).backend.serviceName }}"
