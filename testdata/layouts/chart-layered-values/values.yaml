front:
  serviceName: front
  servicePort: 8080
admin:
  serviceName: admin
  servicePort: 9090
guarded:
  tier: web
sideEffects: None
cores: 2
