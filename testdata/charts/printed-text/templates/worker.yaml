apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: worker
spec:
  strategy:
    {{- tpl (toYaml .Values.strategy) . | nindent 4 }}
  template:
    metadata:
      labels:
        app: worker
    spec:
      containers:
        - name: worker
          image: worker:1
