apiVersion: v1
kind: ConfigMap
metadata:
  name: b
---#
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: a
