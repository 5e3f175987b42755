apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: not-listed
spec:
  rules: [{host: example.com}]
