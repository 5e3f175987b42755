apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: variable
spec:
  serviceName: store
  template:
    spec:
      containers:
        - name: store
          image: example.com/store:1
          env:
            {{- if .Values.zone }}
            - value: north
              name: ZONE
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
            {{- end }}
