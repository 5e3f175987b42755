apiVersion: scheduling.k8s.io/v1beta1
kind: PriorityClass
metadata:
  name: high
value: 10
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  priorityClassName: high
