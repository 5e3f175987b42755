apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: digest
spec:
  schedule: "CRON_TZ=America/New_York 15 6 * * 1-5" # before the markets open
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - {name: digest, image: example.com/digest:1}
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: slow
spec:
  minReadySeconds: 900
  strategy: {type: Recreate}
  template:
    metadata:
      labels: {app: slow}
    spec:
      containers:
        - {name: slow, image: example.com/slow:1}
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: annotated
  annotations:
    autoscaling.alpha.kubernetes.io/behavior: '{"ScaleUp":null,"ScaleDown":{"StabilizationWindowSeconds":60}}'
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: slow}
  maxReplicas: 3
---
apiVersion: autoscaling/v2beta2
kind: HorizontalPodAutoscaler
metadata:
  name: stray
spec:
  scaleTargetRef:
    kind: StatefulSet
    name: queue
  maxReplicas: 3
  targetCPUUtilizationPercentage: 50
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: unset
webhooks:
  - name: unset.example.com
    admissionReviewVersions: []
    sideEffects: None
    clientConfig:
      service: {name: hooks, namespace: default}
---
apiVersion: v1
kind: Service
metadata:
  name: directory
spec:
  type: ExternalName
  externalName: ldap.example.com
  ipFamilies: [IPv4]
  loadBalancerClass: example.com/edge
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shelves.example.com
spec:
  group: example.com
  names: {kind: Shelf, plural: shelves}
  scope: Cluster
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          properties:
            books:
              items:
                properties:
                  edition:
                    type: integer
                  language:
                    default: en
                    type: string
                  title:
                    type: string
                required:
                  - title
                type: object
              type: array
              x-kubernetes-list-map-keys:
                - edition
                - language
                - title
              x-kubernetes-list-type: map
          type: object
      served: true
      storage: true
