apiVersion: batch/v1
kind: CronJob
metadata:
  name: sweep
