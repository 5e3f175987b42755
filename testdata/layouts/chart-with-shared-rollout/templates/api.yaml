apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: api
spec:
  selector:
    matchLabels: {app: api}
  strategy:
{{ toYaml .Values.overridden | indent 4 }}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers: [{name: main, image: main}]
