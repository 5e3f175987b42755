{{- define "ingress" -}}
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: a
spec:
  tls: []
{{- end }}
