apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  u: "{{ tpl (.Files.Get "files/conf") . | trim }}"
