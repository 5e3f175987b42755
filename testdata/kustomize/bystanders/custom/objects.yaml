apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  rules:
    - host: shop.test
---
apiVersion: example.test/v1
kind: Route
metadata:
  name: shop
spec: {port: 80}
