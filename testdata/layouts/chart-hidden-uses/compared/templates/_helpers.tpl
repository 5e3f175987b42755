{{- define "api" }}networking.k8s.io/v1beta1{{ end }}
