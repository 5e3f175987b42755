{{ include "head" . }}
spec:
  backend:
    serviceName: web
    servicePort: 80
