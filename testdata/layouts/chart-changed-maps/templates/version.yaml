{{- $_ := set .Values "batch" "batch/v1beta1" }}
apiVersion: {{ .Values.batch }}
kind: CronJob
metadata:
  name: stored
spec:
  schedule: "0 3 * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}}
