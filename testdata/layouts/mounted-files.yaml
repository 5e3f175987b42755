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
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: second-scheduler}
spec:
  selector: {matchLabels: {app: scheduler}}
  template:
    metadata: {labels: {app: scheduler}}
    spec:
      containers:
        - name: scheduler
          image: registry.k8s.io/kube-scheduler:v1.17.4
          command: [kube-scheduler, --port=0]
