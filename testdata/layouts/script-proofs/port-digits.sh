#!/bin/bash
for i in 1 2; do
kubectl apply -f - <<EOF
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: web-$i
spec:
  backend:
    serviceName: web
    servicePort: 808$i
EOF
done
