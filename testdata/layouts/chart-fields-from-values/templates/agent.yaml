apiVersion: v1
kind: Pod
metadata:
  name: agent
spec:
  nodeSelector:
    pool: edge
    {{- with .Values.placement }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  containers:
    - name: agent
      image: {{ printf "%s/agent:1.0" .Values.registry | quote }}
    - name: written
      image: k8s.gcr.io/pause:{{ .Chart.AppVersion }}
