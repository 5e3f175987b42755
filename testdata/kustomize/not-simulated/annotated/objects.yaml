apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: annotated
spec:
  template:
    metadata:
      labels: {app: annotated}
    spec:
      containers:
        - {name: app, image: app}
