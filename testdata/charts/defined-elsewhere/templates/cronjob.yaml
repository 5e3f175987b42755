{{- if .Values.cronJob.enabled }}
apiVersion: {{ .Values.cronJob.apiVersion }}
kind: CronJob
metadata:
  name: {{ .Release.Name }}
spec:
  schedule: "@daily"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: report, image: example.com/report:1}]
{{- end }}
