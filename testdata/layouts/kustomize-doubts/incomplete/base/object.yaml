apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: incomplete
spec:
  schedule: "@daily"
  jobTemplate: {}
