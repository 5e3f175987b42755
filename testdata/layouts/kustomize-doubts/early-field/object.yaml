apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: early-field
spec:
  rules: [{host: example.com}]
