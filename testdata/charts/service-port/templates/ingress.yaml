{{- if .Values.ingress.enabled -}}
{{- $port := .Values.service.port -}}
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: {{ .Release.Name }}
spec:
  backend:
    serviceName: {{ .Release.Name }}
    servicePort: {{ .Values.service.port }}
  rules:
  {{- range .Values.ingress.hosts }}
    - host: {{ . | quote }}
      http:
        paths:
        {{- if $.Values.ingress.redirect }}
          - path: /*
            backend:
              serviceName: ssl-redirect
              servicePort: use-annotation
        {{- end }}
          - path: /
            backend:
              serviceName: {{ $.Release.Name }}
              servicePort: {{ $port }}
  {{- end }}
{{- end }}
