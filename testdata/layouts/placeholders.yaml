apiVersion: extensions/v1beta1
kind: Deployment
metadata: {name: ${NAME}}
spec:
  replicas: ${REPLICAS}
  template:
    metadata:
      labels:
        app: ${NAME}
---
apiVersion: extensions/v1beta1
kind: Ingress
spec:
  backend:
    serviceName: ${NAME}
    servicePort: ${PORT}
