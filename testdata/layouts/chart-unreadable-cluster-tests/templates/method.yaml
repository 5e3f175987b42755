apiVersion: {{ if lt ((semver .Capabilities.KubeVersion.Version).Compare (semver "1.21.0")) 0 }}batch/v1beta1{{ else }}batch/v1{{ end }}
kind: CronJob
metadata:
  name: method
spec:
  schedule: "0 3 * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}}
