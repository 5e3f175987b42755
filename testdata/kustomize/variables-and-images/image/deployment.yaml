apiVersion: apps/v1
kind: Deployment
metadata:
  name: idle
spec:
  selector:
    matchLabels: {app: idle}
  template:
    metadata:
      labels: {app: idle}
    spec:
      containers:
        - name: idle
          image: k8s.gcr.io/pause:3.1
