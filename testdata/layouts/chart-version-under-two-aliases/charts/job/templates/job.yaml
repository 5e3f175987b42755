apiVersion: {{ .Values.api | default "batch/v1beta1" }}
kind: CronJob
