apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: variable-twice
spec:
  template:
    spec:
      hostNetwork: true
