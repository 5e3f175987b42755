apiVersion: {{ nospace "batch/v1beta1 " }}
kind: CronJob
