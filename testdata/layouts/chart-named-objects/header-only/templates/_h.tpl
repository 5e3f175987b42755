{{- define "head" -}}
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: a
{{- end }}
