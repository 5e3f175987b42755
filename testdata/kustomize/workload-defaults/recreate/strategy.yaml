apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: worker
spec:
  strategy:
    type: Recreate
