apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  {{- if .Values.exposed }}
  type: LoadBalancer
  {{- else }}
  type: ClusterIP
  {{- end }}
  {{- if not .Values.exposed }}
  clusterIP: None
  {{- else }}
  allocateLoadBalancerNodePorts: false
  {{- end }}
  ports:
    - port: 80
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      {{- if .Values.onHost }}
      hostNetwork: true
      {{- end }}
      {{- if not .Values.onHost }}
      securityContext:
        sysctls:
          - {name: net.core.somaxconn, value: "512"}
      {{- end }}
      containers:
        - name: web
          image: example.com/web:1
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes:
          {{- range .Values.modes }}
          - {{ . }}
          {{- end }}
        {{- with .Values.size }}
        resources:
          requests:
            storage: {{ . }}
        {{- end }}
---
# Whatever the values are, this one is refused.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: zoned
spec:
  schedule: "TZ={{ .Values.zone }} @daily"
