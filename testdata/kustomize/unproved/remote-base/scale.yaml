apiVersion: apps/v1beta2
kind: Deployment
metadata:
  name: web
spec:
  replicas: 5
