apiVersion: v1
kind: ConfigMap
metadata: {name: notes}
data:
  hint: "write # kubelift: ignore-file[api] at the top"
  job.yaml: |
    # kubelift: ignore-file
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: inside}
---
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: outside}
