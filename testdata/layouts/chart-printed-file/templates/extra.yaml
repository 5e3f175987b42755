apiVersion: v1
kind: ConfigMap
metadata:
  name: samples
data:
{{- range $path, $_ := .Files.Glob "config/*" }}
  {{ base $path }}: |
{{ $.Files.Get $path | indent 4 }}
{{- end }}
{{- range $path, $_ := .Files.Glob "extra/**.manifest" }}
---
{{ $.Files.Get $path }}
{{- end }}
