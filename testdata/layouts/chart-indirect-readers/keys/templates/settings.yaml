apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  k: "{{ range $k, $v := .Values.backend }}{{ $k }},{{ end }}"
