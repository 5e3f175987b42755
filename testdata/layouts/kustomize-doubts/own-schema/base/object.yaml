apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: own-schema
spec:
  template:
    metadata:
      labels:
        app: own-schema
    spec:
      volumes:
        - name: cache
          emptyDir: {}
      containers:
        - name: app
          image: example.com/app:1
