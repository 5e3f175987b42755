apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  backend:
    serviceName: fallback
    servicePort: 80
  rules:
    - host: shop.test
      http:
        paths:
          - backend:
              serviceName: shop
              servicePort: 80
