apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: checks
webhooks:
  - name: one.example.test
    admissionReviewVersions: [v1]
    clientConfig: {url: "https://one.test"}
  - name: two.example.test
    admissionReviewVersions: [v1]
    clientConfig: {url: "https://two.test"}
