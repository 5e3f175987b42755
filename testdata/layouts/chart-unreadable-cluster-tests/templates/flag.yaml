{{- if .Capabilities.APIVersions.Has "batch/v1/CronJob" }}{{ $_ := set .Values "isRecent" true }}{{ end }}
apiVersion: batch/{{ if .Values.isRecent }}v1{{ else }}v1beta1{{ end }}
kind: CronJob
metadata:
  name: flag
spec:
  schedule: "0 3 * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}}
