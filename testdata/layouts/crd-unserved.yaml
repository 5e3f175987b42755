# args: --target 1.34
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.example.com}
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: A
  versions:
  - name: v1
    served: false
    storage: true
    schema:
      openAPIV3Schema: {type: object}
---
apiVersion: example.com/v1
kind: A
metadata: {name: a}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.example.org}
spec:
  group: example.org
  scope: Namespaced
  names: {kind: A}
  versions: [{name: v1, served: true, deprecated: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: example.org/v1
kind: A
metadata: {name: a}
