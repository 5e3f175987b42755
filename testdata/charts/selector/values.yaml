agent:
  enabled: false
