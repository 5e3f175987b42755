apiVersion: {{ .Values.explicit }}
kind: DaemonSet
metadata:
  name: explicit
spec:
  updateStrategy: {type: RollingUpdate}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
