apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  role.yaml: |
    apiVersion: rbac.authorization.k8s.io/v1beta1
    kind: Role
    metadata:
      name: $(NAME)
