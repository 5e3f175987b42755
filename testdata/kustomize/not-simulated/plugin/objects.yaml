apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: plugin
spec:
  rules:
    - host: plugin.test
