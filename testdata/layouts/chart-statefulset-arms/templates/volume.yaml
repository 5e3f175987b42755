apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: volume
spec:
  serviceName: store
  template:
    spec:
      containers:
        - name: store
          image: example.com/store:1
      volumes:
        - name: data
          emptyDir: {}
        {{- if .Values.persistent }}
        - name: disk
          hostPath: {path: /data}
        {{- end }}
        - name: data
          emptyDir: {}
