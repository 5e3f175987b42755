apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: a
spec:
  template:
    metadata:
      labels:
        app: a
        build: {{ date "20060102" 0 }}{{ .Files.Get "VERSION" | trim }}
    spec:
      containers: [{name: a, image: a}]
