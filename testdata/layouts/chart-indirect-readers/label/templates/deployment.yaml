apiVersion: apps/v1beta1
kind: Deployment
metadata:
  name: d
spec:
  template:
    metadata:
      labels:
        app: a
        commit: {{ .Values.commit }}
        up: {{ .Release.IsUpgrade | quote }}
    spec:
      containers:
      - name: a
        image: a
