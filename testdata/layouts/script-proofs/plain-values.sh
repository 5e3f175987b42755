#!/bin/bash
NAME=web
DOMAIN=${DOMAIN:-example.com}
kubectl apply -f - <<EOF
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: $NAME
spec:
  rules:
  - host: $NAME.$DOMAIN
    http:
      paths:
      - path: /
        backend:
          serviceName: ${NAME}-svc
          servicePort: 80
EOF
