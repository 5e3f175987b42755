app:
  apiVersion: ""
