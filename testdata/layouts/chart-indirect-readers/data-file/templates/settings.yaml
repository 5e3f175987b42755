apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  k: {{ .Files.Get "config/proxy.yaml" | quote }}
