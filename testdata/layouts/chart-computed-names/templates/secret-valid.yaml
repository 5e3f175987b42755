apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: valid
spec:
  backend: {serviceName: web, servicePort: 80}
  tls:
  - secretName: {{ .Values.domain }}-tls
{{- range .Values.hosts }}
  - secretName: {{ . | replace "*" "any" | printf "%s-tls" | quote }}
{{- end }}
