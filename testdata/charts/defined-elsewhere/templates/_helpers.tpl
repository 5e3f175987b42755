{{/* One definition serves the role and its binding. */}}
{{- define "rbac.apiVersion" -}}
{{- print "rbac.authorization.k8s.io/v1beta1" -}}
{{- end -}}
