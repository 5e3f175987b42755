apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: a}
spec: {schedule: "* * * * *"}
---
# kubelift: ignore
apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: web
spec:
  rules:
  - host: a.example
    http:
      paths:
      - path: /
        backend:
          serviceName: web
          servicePort: 80
