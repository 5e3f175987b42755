apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  metrics: {{ toJson .Values.queue.shown | quote }}
