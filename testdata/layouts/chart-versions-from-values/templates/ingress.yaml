apiVersion: {{ default "networking.k8s.io/v1beta1" .Values.ingressApi }}
kind: Ingress
metadata:
  name: site
spec:
  backend:
    serviceName: site
    servicePort: 80
