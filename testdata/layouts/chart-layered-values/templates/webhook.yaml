apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: shop
webhooks:
- name: a.b.c
  clientConfig: {url: "https://localhost/"}
  sideEffects: {{ .Values.sideEffects }}
