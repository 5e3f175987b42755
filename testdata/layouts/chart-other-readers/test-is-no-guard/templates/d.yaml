apiVersion: extensions/v1beta1
kind: DaemonSet
metadata:
  name: a
spec:
  {{- if or .Values.strategy .Values.on }}
  updateStrategy:
    {{- toYaml .Values.strategy | nindent 4 }}
  {{- end }}
  template:
    metadata:
      labels:
        app: a
    spec:
      containers: [{name: a, image: a}]
