apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata:
  name: shop
spec:
  scaleTargetRef:
    apiVersion: apps/v1beta2 # no longer resolves
    kind: Deployment
    name: shop
  maxReplicas: 5
---
# Both rules below are still valid, and no longer match anything.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: deployer
rules:
  - apiGroups: [extensions]
    resources: [deployments, ingresses]
    verbs: [get, update]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: ingress-check
webhooks:
  - name: ingress.example.com
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig:
      service: {namespace: ingress, name: check}
    rules:
      - apiGroups: [networking.k8s.io]
        apiVersions: [v1beta1]
        operations: [CREATE, UPDATE]
        resources: [ingresses]
