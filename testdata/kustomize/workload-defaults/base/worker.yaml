apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: worker
spec:
  template:
    metadata:
      labels: {app: worker}
    spec:
      containers: [{name: worker, image: busybox}]
