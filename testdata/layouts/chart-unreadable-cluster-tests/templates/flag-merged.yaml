{{- $_ := merge .Values.cluster (dict "isOld" (not (.Capabilities.APIVersions.Has "batch/v1/CronJob"))) }}
{{- $isOld := .Values.cluster.isOld }}
apiVersion: {{ ternary "batch/v1beta1" "batch/v1" $isOld }}
kind: CronJob
metadata:
  name: merged
spec:
  schedule: "0 3 * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}}
