apiVersion: rbac.authorization.k8s.io/v1beta1
kind: Role
metadata:
  name: {{ .Release.Name }}-setup
  annotations:
    helm.sh/hook: pre-install
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
