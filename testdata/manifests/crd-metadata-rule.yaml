# args: --target 1.30
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: as.example.com}
spec:
  group: example.com
  version: v1
  scope: Namespaced
  names: {kind: A, plural: as}
  validation:
    openAPIV3Schema:
      type: object
      properties:
        metadata:
          type: object
          properties:
            labels:
              required: [owner]
