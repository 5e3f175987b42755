apiVersion: {{ ternary "extensions/v1beta1" "apps/v1beta2" (.Capabilities.APIVersions.Has "extensions/v1beta1") }}
kind: DaemonSet
metadata:
  name: mirrored
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
