apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  {{- if .Values.headless }}
  clusterIp: None
  {{- else }}
  type: {{ .Values.type }}
  {{- end }}
  {{- with .Values.topologyKeys }}
  topologyKeys: {{ toJson . }}
  {{- end }}
  sessionAffinityConfig: {{- toYaml .Values.affinity | nindent 4 }}
  ports:
    - port: "{{ .Values.port }}"
    - name: from-values
      {{- toYaml .Values.extra | nindent 6 }}
    - name: sometimes
      {{- if .Values.port }}
      port: {{ .Values.port }}
      {{- end }}
    - name: never
