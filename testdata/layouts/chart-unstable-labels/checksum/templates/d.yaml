apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: a
spec:
  template:
    metadata:
      labels:
        app: a
        build: {{ .Values.b | toJson | sha512sum | trunc 8 }}
    spec:
      containers: [{name: a, image: a}]
