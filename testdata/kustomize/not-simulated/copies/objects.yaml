apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: copies
spec:
  rules:
    - host: copies.test
