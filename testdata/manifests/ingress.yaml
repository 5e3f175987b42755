apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  # Whatever no rule matches.
  backend:
    serviceName: not-found
    servicePort: 8080
  tls:
    - hosts: [shop.example.com]
      secretName: shop-tls
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /cart
            backend:
              serviceName: cart # the new one
              servicePort: http # by name
          - backend:
              servicePort: 80
              serviceName: shop
---
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: flow-style
spec:
  rules:
  - host: no-paths.example.com
  - http:
      paths:
      - {path: /api, backend: {serviceName: api, servicePort: 443}}
