apiVersion: {{ if .Capabilities.APIVersions.Has "apps/v1beta2" }}apps/v1beta2{{ else }}extensions/v1beta1{{ end }}
kind: DaemonSet
metadata:
  name: has
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
