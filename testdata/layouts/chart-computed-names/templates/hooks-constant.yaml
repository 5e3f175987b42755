apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: constant
webhooks:
{{- range .Values.unset }}
- name: {{ $.Release.Name }}.example.com
  sideEffects: None
  clientConfig: {url: "https://example.com"}
{{- end }}
