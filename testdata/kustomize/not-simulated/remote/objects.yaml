apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: remote
spec:
  rules:
    - host: remote.test
