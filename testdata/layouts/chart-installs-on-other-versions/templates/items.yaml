{{- range .Values.agents }}
---
apiVersion: {{ .api }}
kind: DaemonSet
metadata:
  name: {{ .name }}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
{{- end }}
