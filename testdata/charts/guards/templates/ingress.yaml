{{- if .Values.ingress.enabled }}
{{- /* The guard picks the new version, but the body was never updated. */}}
{{- if .Capabilities.APIVersions.Has "networking.k8s.io/v1/Ingress" }}
apiVersion: networking.k8s.io/v1
{{- else }}
apiVersion: extensions/v1beta1
{{- end }}
kind: Ingress
metadata:
  name: {{ .Release.Name }}
spec:
  rules:
    - http:
        paths:
          {{- range .Values.ingress.paths }}
          - path: {{ . }}
            backend:
              serviceName: {{ $.Release.Name }}
              servicePort: 80
          {{- end }}
{{- end }}
