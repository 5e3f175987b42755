apiVersion: apps/v1
kind: Deployment
metadata:
  name: current
spec:
  selector:
    matchLabels: {app: current}
  strategy: {type: RollingUpdate}
  template:
    metadata:
      labels: {app: current}
    spec:
      containers:
        - {name: app, image: app}
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: old
spec:
  selector:
    matchLabels: {app: old}
  strategy: {type: RollingUpdate}
  template:
    metadata:
      labels: {app: old}
    spec:
      containers:
        - {name: app, image: app}
