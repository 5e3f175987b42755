# v1 fails closed, matches equivalent versions and waits 10 s; v1beta1 did none of these.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: policy
webhooks:
  - name: defaults.example.com
    sideEffects: None
    clientConfig:
      service: {namespace: policy, name: judge}
    rules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  - name: explicit.example.com
    sideEffects: NoneOnDryRun
    failurePolicy: Fail # on purpose
    timeoutSeconds: 5
    admissionReviewVersions: [v1, v1beta1]
    clientConfig:
      service: {namespace: policy, name: judge}
---
# Only its author knows whether it has side effects.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingWebhookConfiguration
metadata:
  name: injector
webhooks:
  - name: inject.example.com
    clientConfig:
      service: {namespace: mesh, name: injector}
