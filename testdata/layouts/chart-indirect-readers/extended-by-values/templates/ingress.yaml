{{ include "ingress" . }}
  {{- toYaml .Values.extra | nindent 2 }}
