apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: host
spec:
  backend: {serviceName: web, servicePort: 80}
  tls:
{{- range .Values.hosts }}
  - secretName: "{{ . }}-tls"
{{- end }}
