apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: equal
webhooks:
- name: {{ .Values.first }}.example.com
  sideEffects: None
  clientConfig: {url: "https://example.com"}
- name: {{ .Values.second }}.example.com
  sideEffects: None
  clientConfig: {url: "https://example.com"}
