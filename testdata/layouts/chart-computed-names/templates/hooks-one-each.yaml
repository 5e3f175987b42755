{{- range .Values.hooks }}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ .name }}
webhooks:
- name: {{ $.Values.first }}.example.com
  sideEffects: None
  clientConfig: {url: "https://example.com"}
{{- end }}
