backend: {}
