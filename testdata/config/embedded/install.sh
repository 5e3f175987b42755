#!/bin/sh
# Publishes one service.
kubectl apply -f - <<EOF
apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: ${NAME}
spec:
  backend:
    serviceName: ${NAME}
    servicePort: 80
EOF
