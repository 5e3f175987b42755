apiVersion: {{ .Values.alone }}
kind: DaemonSet
metadata:
  name: alone
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
