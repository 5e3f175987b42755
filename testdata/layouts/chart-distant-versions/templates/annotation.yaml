apiVersion: {{ .Chart.Annotations.batch }}
kind: CronJob
metadata:
  name: annotation
spec:
  schedule: "0 3 * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}}
