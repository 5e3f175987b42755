varReference:
  - {group: extensions, kind: Ingress, path: spec/rules/http/paths/backend/serviceName}
