{{- $path := printf "%s/read.yaml" .Template.BasePath }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  service: {{ (include $path . | fromYaml).spec.backend.serviceName }}
  checksum: {{ include (print .Template.BasePath "/hashed.yaml") . | sha256sum }}
