apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  metrics: {{ toJson .Subcharts.queue.Values.metrics | quote }}
