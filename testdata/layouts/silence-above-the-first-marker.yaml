# kubelift: ignore[api]
---
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: a
spec:
  schedule: "* * * * *"
---
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: b}
