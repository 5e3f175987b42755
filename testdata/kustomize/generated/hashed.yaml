apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: nightly
spec:
  schedule: 0 3 * * *
