apiVersion: {{ .Files.Get "batch.txt" | trim }}
kind: CronJob
metadata:
  name: file
spec:
  schedule: "0 3 * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}}
