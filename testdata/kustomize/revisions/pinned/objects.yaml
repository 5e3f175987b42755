apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: pinned
spec:
  rules:
    - host: pinned.test
