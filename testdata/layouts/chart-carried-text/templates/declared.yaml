apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: declared
spec:
  backend:
    serviceName: web
    servicePort: {{ $port := first .Values.ports }}{{ $port }}
