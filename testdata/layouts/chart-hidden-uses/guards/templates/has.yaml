apiVersion: {{ if has "batch/v1" $.Capabilities.APIVersions }}batch/v1{{ else }}batch/v1beta1{{ end }}
kind: CronJob
