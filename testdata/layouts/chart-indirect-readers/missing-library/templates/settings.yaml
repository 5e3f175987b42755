apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  k: {{ include "lib.name" . | quote }}
