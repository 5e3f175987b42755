shopHost: shop.example.com
backend:
  serviceName: web
  servicePort: 80
