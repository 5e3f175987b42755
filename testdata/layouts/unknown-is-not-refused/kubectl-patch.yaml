apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  allocateLoadBalancerNodePorts: false
