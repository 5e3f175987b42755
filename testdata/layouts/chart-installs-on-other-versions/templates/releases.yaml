apiVersion: {{ if semverCompare ">=1.9-0, <1.16-0" .Capabilities.KubeVersion.Version }}apps/v1beta2{{ else }}extensions/v1beta1{{ end }}
kind: DaemonSet
metadata:
  name: releases
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
