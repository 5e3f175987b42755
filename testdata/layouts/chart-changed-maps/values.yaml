tier: web
batch: batch/v1
port: 80
