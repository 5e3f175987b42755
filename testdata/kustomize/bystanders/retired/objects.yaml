apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  rules:
    - host: shop.test
---
apiVersion: extensions/v1beta1
kind: PodSecurityPolicy
metadata:
  name: shop
spec: {privileged: false}
