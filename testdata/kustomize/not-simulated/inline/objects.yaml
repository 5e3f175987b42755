apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: inline
spec:
  rules:
    - host: inline.test
