{{- if .Values.backup.hasBatch }}
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: no-flag
spec:
  schedule: "0 3 * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}}
{{- end }}
