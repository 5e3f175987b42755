apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: x
webhooks:
- name: a.example.com
  sideEffects: None
  clientConfig:
    service: {name: s, namespace: n1}
  {{- if .Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1beta1" }}
  failurePolicy: Fail
  {{- end }}
