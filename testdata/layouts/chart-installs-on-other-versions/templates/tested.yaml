apiVersion: {{ if .Values.tested }}{{ .Values.tested }}{{ else }}extensions/v1beta1{{ end }}
kind: DaemonSet
metadata:
  name: tested
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
