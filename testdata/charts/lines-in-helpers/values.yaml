admin: false
legacy: false
port: 8080
fallback: {serviceName: errors, servicePort: http}
