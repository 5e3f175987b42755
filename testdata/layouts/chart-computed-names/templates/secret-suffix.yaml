apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: suffix
spec:
  backend: {serviceName: web, servicePort: 80}
  tls:
  - secretName: {{ .Values.unset | sha256sum }}_tls
