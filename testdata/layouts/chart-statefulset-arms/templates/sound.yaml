apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sound
spec:
  serviceName: {{ .Release.Name }}
  template:
    spec:
      containers:
        - name: store
          image: example.com/store:1
          env:
            - name: ZONE
              {{- if .Values.zone }}
              value: {{ .Values.zone }}-a
              {{- else }}
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
              {{- end }}
      volumes:
        {{- if .Values.persistent }}
        - name: data
          hostPath: {path: /data}
        {{- else }}
        - name: data
          emptyDir: {}
        {{- end }}
