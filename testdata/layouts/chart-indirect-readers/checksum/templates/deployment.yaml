apiVersion: apps/v1
kind: Deployment
metadata:
  name: d
spec:
  selector:
    matchLabels:
      app: a
  template:
    metadata:
      labels:
        app: a
      annotations:
        sum: {{ toYaml .Values | sha256sum }}
    spec:
      containers:
      - name: a
        image: a
