{{- if .Values.agent.enabled }}
apiVersion: extensions/v1beta1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-agent
spec:
  template:
    metadata:
      labels:
        {{- include "selector.agentLabels" . | nindent 8 }}
    spec:
      containers:
        - name: agent
          image: example.com/agent:3
{{- end }}
