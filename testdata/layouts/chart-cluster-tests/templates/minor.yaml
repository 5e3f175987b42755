apiVersion: {{ if lt (atoi .Capabilities.KubeVersion.Minor) 21 }}batch/v1beta1{{ else }}batch/v1{{ end }}
kind: CronJob
