apiVersion: v1
kind: ConfigMap
metadata: {name: frozen}
immutable: true
data:
  budget.yaml: |
    apiVersion: policy/v1beta1
    kind: PodDisruptionBudget
    metadata: {name: web}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: second-scheduler}
data:
  config.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1beta3
    kind: KubeSchedulerConfiguration
