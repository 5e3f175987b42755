apiVersion: networking.k8s.io/v1beta1
kind: Ingress
spec:
  tls:
    {{- range .Values.tls }}
    - secretName: {{ .secretName | quote }}
    {{- end }}
