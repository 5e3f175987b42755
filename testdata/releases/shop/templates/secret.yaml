apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
stringData:
  PASSWORD: {{ .Values.password | quote }}
data:
  ADMIN_PASSWORD: {{ .Values.password | b64enc | quote }}
