{{- if semverCompare ">=1.10-0" .Capabilities.KubeVersion.Version }}{{ end }}
{{- $on := false }}{{ $on = .Values.pdb }}
{{- if $on }}
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: a
spec:
  minAvailable: 1
  selector:
    matchLabels: {a: b}
{{- end }}
