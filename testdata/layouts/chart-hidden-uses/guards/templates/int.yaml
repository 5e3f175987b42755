apiVersion: {{ if int .Capabilities.KubeVersion.Version }}batch/v1{{ else }}batch/v1beta1{{ end }}
kind: CronJob
