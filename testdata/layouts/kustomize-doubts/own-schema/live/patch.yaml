apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: own-schema
spec:
  template:
    spec:
      hostAliases: [{ip: 10.0.0.1}]
