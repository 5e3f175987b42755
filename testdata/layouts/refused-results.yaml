apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: no-service}
spec:
  backend:
    servicePort: 80
---
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: no-job}
spec:
  schedule: "@daily"
---
apiVersion: v1
kind: List
items:
  - apiVersion: policy/v1beta1
    kind: PodDisruptionBudget
    metadata: {name: typo-stays}
    spec:
      minAvailible: 1
      selector: {matchLabels: {app: web}}
  - apiVersion: rbac.authorization.k8s.io/v1beta1
    kind: RoleBinding
    metadata: {name: no-role}
    subjects: [{kind: User, name: ada}]
---
# It only names an object, as for `kubectl delete`.
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: named}
