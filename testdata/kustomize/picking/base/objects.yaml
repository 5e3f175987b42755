apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: base
spec:
  rules:
    - host: base.test
