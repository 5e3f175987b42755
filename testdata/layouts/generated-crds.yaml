# A generator writes an unset field as an empty string.
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: kettles.example.com
spec:
  group: example.com
  version: v1
  scope: ""
  names: {kind: Kettle, plural: kettles}
  validation:
    openAPIV3Schema:
      type: ""
      properties:
        spec:
          type: ""
---
# v1beta1 took any word as a type.
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: teapots.example.com
spec:
  group: example.com
  version: v1
  names: {kind: Teapot, plural: teapots}
  validation:
    openAPIV3Schema:
      properties:
        cups:
          type: int32
