apiVersion: extensions/v1beta1
kind: DaemonSet
metadata:
  name: agent
spec:
  selector:
    matchLabels: {app: agent}
  updateStrategy:
{{ toYaml .Values.shared | indent 4 }}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers: [{name: main, image: main}]
