{{- include "store-flags" . }}
apiVersion: {{ include "batch" . }}
kind: CronJob
metadata:
  name: in-helper
spec:
  schedule: "0 3 * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}}
