{{- if not (.Capabilities.APIVersions.Has "policy/v1beta1") }}{{ fail "needs policy/v1beta1" }}{{ end }}
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: x
spec:
  minAvailable: 1
  selector: {matchLabels: {a: b}}
