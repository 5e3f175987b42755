#!/bin/bash
NAME=""
while getopts n: o; do NAME=$OPTARG; done
kubectl apply -f - <<EOF
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: $NAME
spec:
  rules:
  - host: $NAME.x
    http:
      paths:
      - path: /
        backend:
          serviceName: $NAME
          servicePort: 80
EOF
