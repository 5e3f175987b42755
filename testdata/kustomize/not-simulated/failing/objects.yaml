apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: failing
spec:
  rules:
    - host: failing.test
