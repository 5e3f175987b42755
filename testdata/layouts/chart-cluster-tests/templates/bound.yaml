apiVersion: {{ include "jobs" . }}
kind: CronJob
