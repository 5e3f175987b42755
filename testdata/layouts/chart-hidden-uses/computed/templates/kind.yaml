apiVersion: batch/v1beta1
kind: {{ camelcase "cron_job" }}
