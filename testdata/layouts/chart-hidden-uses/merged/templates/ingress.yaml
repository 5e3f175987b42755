{{- define "base" -}}
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: site
spec:
  backend:
    serviceName: site
    servicePort: 80
{{- end }}
{{ include "base" . | fromYaml | merge .Values.own | toYaml }}
