apiVersion: v1
kind: Service
metadata:
  name: patched
spec:
  loadBalancerClass: example.com/edge
  ports:
    - port: 80
