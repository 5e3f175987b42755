front:
  servicePort: web
admin:
  servicePort: 9091
guarded:
  tier: null
sideEffects: Some
