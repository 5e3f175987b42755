apiVersion: apps/v1
kind: {{ ternary "StatefulSet" "Deployment" .Values.headless }}
metadata:
  name: {{ .Release.Name }}
spec:
  {{- if .Values.headless }}
  serviceName: {{ .Release.Name }}
  {{- end }}
  selector:
    matchLabels: {app: web}
  template:
    spec:
      containers: [{name: web, image: web}]
      securityContext:
        runAsUser: 1
      {{- if has .Values.spread (list "hard" "soft") }}
      affinity:
      {{- end }}
      {{- if eq .Values.spread "hard" }}
        podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: []}
      {{- else if eq .Values.spread "soft" }}
        podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: []}
      {{- end }}
      {{- if .Values.dns.custom }}
      dnsConfig: {nameservers: [10.0.0.10]}
      {{- else }}
      dnsConfig: {{- toYaml .Values.dns | nindent 8 }}
      {{- end }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
data:
  config: |-
    {{- .Values.config | b64enc | nindent 4 }}
