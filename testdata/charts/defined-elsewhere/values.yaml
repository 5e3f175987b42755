rbac:
  create: true
cronJob:
  enabled: false
  apiVersion: batch/v1beta1 # overridden on old clusters
