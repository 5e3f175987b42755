paths:
  - path: /
    backend:
      serviceName: web
      servicePort: 80
url: "http://{{ (first .Values.paths).backend.serviceName }}"
