# args: --target 1.34 --unsafe-fixes
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: r}
rules:
- {apiGroups: [extensions], resources: [ingresses], verbs: [get, list, watch]}
- {apiGroups: [networking.k8s.io], resources: [ingresses/status], verbs: [update]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: a}
webhooks:
- {name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], rules: [{apiGroups: [extensions], apiVersions: [v1beta1], resources: [ingresses], operations: [CREATE]}]}
- {name: d.e.f, sideEffects: None, admissionReviewVersions: [v1], rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [ingresses], operations: [DELETE]}]}
