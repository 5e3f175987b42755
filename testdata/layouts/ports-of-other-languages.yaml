apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: tagged
spec:
  backend:
    serviceName: web
    servicePort: !Ref Port
---
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: erb
spec:
  backend:
    serviceName: web
    servicePort: <%= port %>
