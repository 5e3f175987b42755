apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: tracking
spec:
  rules:
    - host: tracking.test
