apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: replaced
spec:
  template:
    metadata:
      labels: {app: replaced}
    spec:
      containers:
        - {name: app, image: app}
