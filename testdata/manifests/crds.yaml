# No schema: v1beta1 kept every field.
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: notes.example.com
spec:
  group: example.com
  version: v1
  names: {kind: Note, plural: notes}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: backups.example.com
spec:
  group: example.com
  version: v1
  scope: Namespaced
  names: {kind: Backup, plural: backups}
  subresources:
    status: {}
  additionalPrinterColumns:
    - name: Schedule # shown by kubectl get
      type: string
      JSONPath: .spec.schedule
  # The schema names only some fields, and leaves out types.
  validation:
    openAPIV3Schema:
      properties:
        spec:
          required: [schedule]
          properties:
            schedule:
              type: string
            storage:
              type: object
              properties:
                bucket: {type: string}
            volumes:
              type: array
              items:
                properties:
                  name: {type: string}
            options:
              type: object
---
# Groups under k8s.io need an approval annotation in v1.
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: probes.testing.k8s.io
spec:
  group: testing.k8s.io
  scope: Cluster
  names: {kind: Probe, plural: probes}
  versions:
    - {name: v1, served: true, storage: true}
