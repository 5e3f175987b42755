{{- $d := dict }}{{ range .Values.hosts }}{{ $_ := set $d . true }}{{ end }}
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  {{- range $h, $_ := $d }}
    - host: {{ $h }}
      http:
        paths:
          - path: /
            backend:
              serviceName: web
              servicePort: 80
  {{- end }}
