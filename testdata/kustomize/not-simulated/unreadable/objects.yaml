apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: unreadable
spec:
  rules:
    - host: unreadable.test
