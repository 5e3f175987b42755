service:
  port: http
