- kubernetes.core.k8s:
    state: patched
    definition:
      apiVersion: networking.k8s.io/v1beta1
      kind: Ingress
      metadata: {name: patched}
      spec:
        backend: {serviceName: shop, servicePort: 80}
- kubernetes.core.k8s:
    definition:
      apiVersion: policy/v1beta1
      kind: PodDisruptionBudget
      metadata: {name: printed-labels}
      spec:
        selector:
          matchLabels: "{{ labels }}"
- kubernetes.core.k8s:
    definition:
      apiVersion: apps/v1beta1
      kind: StatefulSet
      metadata: {name: omitted}
      spec:
        updateStrategy: {type: "{{ how | default(omit) }}"}
        template:
          metadata: {labels: {app: db}}
          spec: {containers: [{name: db, image: db}]}
- kubernetes.core.k8s_info: {api_version: batch/v1beta1, kind: CronJob}
- kubernetes.core.k8s: {api_version: extensions/v1beta1, kind: Ingress, src: shop.yaml}
---
apiVersion: extensions/v1beta1
kind: DaemonSet
metadata: {name: no-image}
spec:
  template:
    metadata: {labels: {team: edge}}
    spec: {containers: [{name: agent, args: [--verbose]}]}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata: {name: only-a-bundle}
webhooks:
  - name: check.example.com
    sideEffects: None
    clientConfig: {caBundle: Cg==}
---
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: placeholder}
spec:
  backend: {serviceName: shop, servicePort: <port>}
