apiVersion: apps/v1beta1
kind: StatefulSet
metadata:
  name: store
  labels: {{ include "shop.labels" . | indent 4 }}
    tier: store
spec:
  serviceName: store
{{- if .Values.parallel }}
  podManagementPolicy: Parallel
{{- end }}
  template:
    metadata:
      labels: {{ include "shop.labels" . | indent 8 }}
    spec:
      containers: [{name: main, image: main}]
