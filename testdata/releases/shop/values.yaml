password: ""
maxReplicas: 3
defaultBackend: true
