varReference:
  - kind: Ingress
    path: spec/backend/serviceName
