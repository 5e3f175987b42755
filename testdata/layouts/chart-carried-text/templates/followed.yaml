apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: followed
spec:
  backend:
    serviceName: web
    servicePort: {{ first .Values.ports }}{{ $other := 1 }}
