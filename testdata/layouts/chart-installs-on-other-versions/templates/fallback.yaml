apiVersion: {{ .Values.fallback | default "extensions/v1beta1" }}
kind: DaemonSet
metadata:
  name: fallback
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
