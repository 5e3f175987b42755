apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: image-check
webhooks:
  - name: images.example.com
    clientConfig:
      service: {namespace: policy, name: image-check}
