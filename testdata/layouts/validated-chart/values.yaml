port: 80
headless: false
topologyKeys: []
extra:
  port: 443
  targetport: https
affinity:
  clientIP: {timeoutSeconds: an hour}
dns:
  custom: true
