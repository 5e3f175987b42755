# No patch gives this one a type.
apiVersion: v1
kind: Service
metadata:
  name: alone
spec:
  loadBalancerClass: example.com/edge
  ports:
    - port: 80
