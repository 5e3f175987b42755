apiVersion: {{ .Values.jobApiVersion | default "batch/v1beta1" }}
kind: CronJob
