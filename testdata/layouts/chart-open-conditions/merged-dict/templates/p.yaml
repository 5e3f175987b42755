{{- $c := dict "on" false }}{{ $_ := mergeOverwrite $c .Values.pdb }}
{{- if $c.on }}
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: a
spec:
  minAvailable: 1
  selector:
    matchLabels: {a: b}
{{- end }}
