#!/bin/bash
OFF=""
kubectl apply -f - <<EOF
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: web
spec:
  ${OFF}backend: {serviceName: web, servicePort: 80}
  rules:
  - host: a
EOF
