apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      # With no image, this only makes sense if it is merged.
      containers:
        - name: app
          args: [--verbose]
