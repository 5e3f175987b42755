apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: dug
spec:
  metrics:
    {{- toYaml .Values.metrics | nindent 4 }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  metrics: {{ dig "metrics" "" .Values.AsMap | toJson | quote }}
