varReference:
  - kind: ConfigMap
    path: data
