apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: a
spec:
  template:
    metadata:
      labels:
        app: a
        build: {{ tpl .Values.b . }}
    spec:
      containers: [{name: a, image: a}]
