# One schema for two versions, and a webhook between them.
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: routes.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Route, plural: routes}
  preserveUnknownFields: false
  version: v2
  versions:
    - name: v2
      served: true
      storage: true
    - name: v1 # until the last client moves
      served: true
      storage: false
  subresources:
    status: {}
  validation:
    openAPIV3Schema:
      type: object
      properties:
        spec:
          type: object
          properties:
            host: {type: string}
  conversion:
    strategy: Webhook
    webhookClientConfig:
      service: {namespace: routing, name: converter, path: /convert}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: quotas.example.com
spec:
  group: example.com
  names: {kind: Quota, plural: quotas}
  versions:
    - name: v2
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Limit, type: integer, JSONPath: .spec.limit}
      schema:
        openAPIV3Schema:
          properties:
            spec:
              properties:
                limit: {type: integer}
    - name: v1
      served: true
      storage: false
