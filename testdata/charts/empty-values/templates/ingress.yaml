apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: site
spec:
  rules:
    - http:
        paths:
          - path: /quoted
            pathType: {{ quote .Values.pathType }}
            backend: {serviceName: site, servicePort: 80}
          - path: /own-default
            pathType: {{ default "Prefix" .Values.pathType }}
            backend: {serviceName: site, servicePort: 80}
