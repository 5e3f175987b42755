apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: shop
spec:
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - {name: app, image: app}
