apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: distinct
webhooks:
{{- range $hook := .Values.hooks }}
- name: {{ $hook.name }}.example.com
  sideEffects: None
  clientConfig: {url: "https://example.com"}
{{- end }}
