# No successor: the finding names the nearest Pod Security level.
apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata:
  name: locked-down
spec:
  allowPrivilegeEscalation: false
  requiredDropCapabilities: [ALL]
  volumes: [configMap, secret, emptyDir]
  runAsUser: {rule: MustRunAsNonRoot}
  seLinux: {rule: RunAsAny}
  supplementalGroups: {rule: RunAsAny}
  fsGroup: {rule: RunAsAny}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: node-agent
---
apiVersion: extensions/v1beta1
kind: PodSecurityPolicy
metadata:
  name: node-agent
spec:
  privileged: true
  hostNetwork: true
  volumes: ["*"]
  runAsUser: {rule: RunAsAny}
  seLinux: {rule: RunAsAny}
  supplementalGroups: {rule: RunAsAny}
  fsGroup: {rule: RunAsAny}
