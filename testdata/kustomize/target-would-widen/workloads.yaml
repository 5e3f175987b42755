---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: old
spec:
  selector:
    matchLabels: {app: old}
  template:
    metadata:
      labels: {app: old}
    spec:
      containers: [{name: main, image: main}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: new
spec:
  selector:
    matchLabels: {app: new}
  template:
    metadata:
      labels: {app: new}
    spec:
      containers: [{name: main, image: main}]
