{{- $o := lookup "policy/v1beta1" "PodDisruptionBudget" "default" "x" }}
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: x
spec:
  minAvailable: 1
  selector: {matchLabels: {a: b}}
