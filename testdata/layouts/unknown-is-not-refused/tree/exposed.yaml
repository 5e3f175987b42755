apiVersion: v1
kind: Service
metadata:
  name: patched
spec:
  type: LoadBalancer
