apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  strategy:
{{ toYaml .Values.web.strategy | indent 4 }}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: main, image: main}]
