apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: {{ .Release.Name }}-report
  annotations:
    helm.sh/hook: post-install,post-upgrade,pre-rollback,post-delete
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: report
              image: shop:1.0
