apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: service
spec:
  serviceName: {{ if .Values.zone }}{{ .Values.zone }}{{ else }}store.internal{{ end }}
  template:
    spec:
      containers:
        - name: store
          image: example.com/store:1
