apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: checks
webhooks:
  - name: own.example.com
    sideEffects: None
    clientConfig:
      url: https://example.com/own
