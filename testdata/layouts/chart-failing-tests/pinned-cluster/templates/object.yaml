apiVersion: {{ if semverCompare ">=1.21-0" (.Values.kubeVersionOverride | default .Capabilities.KubeVersion.Version) }}policy/v1{{ else }}policy/v1beta1{{ end }}
kind: PodDisruptionBudget
metadata:
  name: x
spec:
  minAvailable: 1
  selector: {matchLabels: {a: b}}
