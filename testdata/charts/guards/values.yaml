ingress:
  enabled: false
  paths: [/, /api]
budget:
  enabled: true
