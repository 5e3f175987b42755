apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: folder
spec:
  rules:
    - host: folder.test
