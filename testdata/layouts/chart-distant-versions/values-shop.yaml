replicas: 2
---
backend: {serviceName: shop}
