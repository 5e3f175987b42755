apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: review
webhooks:
- name: a.example.com
  sideEffects: None
  clientConfig: {url: "https://example.com"}
  admissionReviewVersions: [{{ .Values.review }}]
