apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: disputed}
spec:
  backend: &web {serviceName: web, servicePort: 80}
  rules:
  - http:
      paths:
      - path: /api
        backend:
          serviceName: api
          <<: *web
---
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: agreed
  labels: &labels {app: web}
  annotations:
    app: web
    team: a
    <<: *labels
