{{ dict "kind" "CronJob" "apiVersion" "batch/v1beta1" | toYaml }}
