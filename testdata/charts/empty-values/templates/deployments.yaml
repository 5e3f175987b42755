apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: fields
spec:
  selector:
    matchLabels: {app: fields}
  strategy:
    rollingUpdate:
      maxSurge: {{ .Values.surge }}
      maxUnavailable: {{ .Values.unavailable }}
  template:
    metadata:
      labels: {app: fields}
    spec:
      containers: [{name: main, image: main}]
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: map
spec:
  selector:
    matchLabels: {app: map}
  strategy:
    rollingUpdate:
      {{- if .Values.rollout }}
      {{- .Values.rollout | toYaml | nindent 6 }}
      {{- end }}
  template:
    metadata:
      labels: {app: map}
    spec:
      containers: [{name: main, image: main}]
