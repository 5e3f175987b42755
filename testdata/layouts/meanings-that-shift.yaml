# args: --target 1.34
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: {name: selector-of-a-service}
spec:
  maxUnavailable: 0
  selector: {app: web}
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: empty-behavior
  annotations:
    autoscaling.alpha.kubernetes.io/behavior: '{"ScaleUp":null,"ScaleDown":null}'
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 3
---
apiVersion: admissionregistration.k8s.io/v1alpha1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: limits}
spec:
  policyName: limits
  validationActions: [Deny]
  paramRef:
    name: limits
---
apiVersion: kubescheduler.config.k8s.io/v1beta1
kind: KubeSchedulerConfiguration
profiles:
  - schedulerName: idle-arguments
    pluginConfig:
      - name: NodeResourcesMostAllocated
        args: {resources: [{name: cpu, weight: 2}]}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: notes.example.com}
spec:
  group: example.com
  names: {kind: Note, plural: notes}
  version: v1
  validation:
    openAPIV3Schema:
      type: object
      properties:
        body:
          x-kubernetes-preserve-unknown-fields: true
        parts:
          type: array
          items:
            x-kubernetes-preserve-unknown-fields: true
---
apiVersion: kubescheduler.config.k8s.io/v1beta1
kind: KubeSchedulerConfiguration
metricsBindAddress: 127.0.0.1:9251
---
apiVersion: networking.k8s.io/v1beta1
kind: IngressClass
metadata: {name: edge}
spec:
  controller: example.com/edge
  parameters: {kind: ConfigMap, name: edge, scope: Namespace}
---
apiVersion: autoscaling/v2beta2
kind: HorizontalPodAutoscaler
metadata: {name: odd-version}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 3
  metrics:
    - type: Object
      object:
        describedObject: {apiVersion: example.com/shop/v1, kind: Queue, name: orders}
        metric: {name: length}
        target: {type: Value, value: 5}
---
apiVersion: v1
kind: Pod
metadata:
  name: unconfined-anyway
  annotations:
    seccomp.security.alpha.kubernetes.io/pod: unconfined
spec:
  containers:
    - {name: web, image: example.com/web:1}
