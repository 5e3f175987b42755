apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: twice
spec:
  rules:
    - host: twice.test
