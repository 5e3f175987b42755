tls:
  - secretName: Site_TLS
