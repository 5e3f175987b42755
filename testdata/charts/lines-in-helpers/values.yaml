admin: false
legacy: false
port: 8080
