apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: api
spec:
  selector:
    matchLabels: {app: api}
  {{- with .Values.api.strategy }}
  strategy:
{{ toYaml . | indent 4 }}
  {{- end }}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers: [{name: main, image: main}]
