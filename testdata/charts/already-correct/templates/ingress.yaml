{{- if .Values.ingress.enabled }}
{{- $stable := eq (include "ingress.apiVersion" .) "networking.k8s.io/v1" }}
apiVersion: {{ include "ingress.apiVersion" . }}
kind: Ingress
metadata:
  name: {{ .Release.Name }}
spec:
  rules:
    - http:
        paths:
          - path: /
            {{- if $stable }}
            pathType: Prefix
            {{- end }}
            backend:
              {{- if $stable }}
              service:
                name: {{ .Release.Name }}
                port:
                  number: 80
              {{- else }}
              serviceName: {{ .Release.Name }}
              servicePort: 80
              {{- end }}
{{- end }}
