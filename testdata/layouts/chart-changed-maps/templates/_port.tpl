{{- define "next-port" }}{{ $_ := set .Values "port" (add1 .Values.port) }}{{ .Values.port }}{{ end }}
