apiVersion: apps/v1
kind: Deployment
plain:
  serviceName: blog
