apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: checks
webhooks:
  - name: own.example.com
    clientConfig:
      url: https://example.com/live
  - name: added.example.com
    sideEffects: None
    clientConfig:
      url: https://example.com/added
