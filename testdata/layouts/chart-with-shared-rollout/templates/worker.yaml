apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: {app: worker}
  strategy:
{{ toYaml .Values.missing | indent 4 }}
  template:
    metadata:
      labels: {app: worker}
    spec:
      containers: [{name: main, image: main}]
