apiVersion: {{ if lt (.Capabilities.KubeVersion.Minor | trimSuffix "+" | int) 21 }}batch/v1beta1{{ else }}batch/v1{{ end }}
kind: CronJob
