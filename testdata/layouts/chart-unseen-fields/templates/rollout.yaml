apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: rollout
spec:
  selector:
    matchLabels: {app: rollout}
  strategy:
    type: {{ .Values.type }}
    rollingUpdate: {{ toYaml .Values.rollout | nindent 6 }}
