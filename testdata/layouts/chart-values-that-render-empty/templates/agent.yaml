apiVersion: extensions/v1beta1
kind: DaemonSet
metadata:
  name: agent
spec:
  updateStrategy:
    {{- tpl (toYaml .Values.updates) . | nindent 4 }}
  template:
    metadata:
      labels:
        app: agent
    spec:
      containers:
        - name: agent
          image: agent:1
