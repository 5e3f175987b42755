{{- $d := dict }}{{ range .Values.names }}{{ $_ := set $d . true }}{{ end }}
{{- range $n, $_ := $d }}
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: a
spec:
  minAvailable: 1
  selector:
    matchLabels: {a: b}
{{- end }}
