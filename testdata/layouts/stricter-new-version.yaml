# args: --target 1.37 --unsafe-fixes --deprecated
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: foreign-secret}
spec:
  backend: {serviceName: web, servicePort: 80}
  tls:
    - secretName: certificates/web
---
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: wildcard}
spec:
  rules:
    - host: "*.example.com"
      http:
        paths:
          - path: .*
            backend: {serviceName: web, servicePort: 80}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: class
  annotations:
    kubernetes.io/ingress.class: azure/application-gateway
spec:
  defaultBackend:
    service: {name: web, port: {number: 80}}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: maps.example.com}
spec:
  group: example.com
  version: v1
  names: {kind: Sample, plural: maps}
  validation:
    openAPIV3Schema:
      additionalProperties: {type: string}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: patterns.example.com}
spec:
  group: example.com
  version: v1
  names: {kind: Sample, plural: patterns}
  validation:
    openAPIV3Schema:
      properties:
        word:
          type: string
          not: {pattern: '(.)\1'}
---
apiVersion: certificates.k8s.io/v1beta1
kind: CertificateSigningRequest
metadata: {name: twice}
spec:
  signerName: example.com/signer
  request: c2FtcGxl
  usages: [client auth, client auth]
---
apiVersion: events.k8s.io/v1beta1
kind: Event
metadata: {name: untyped}
eventTime: "2021-06-01T12:00:00.000000Z"
---
apiVersion: apps/v1beta2
kind: StatefulSet
metadata: {name: held.back}
---
apiVersion: apps/v1beta2
kind: StatefulSet
metadata:
  name: moved.anyway # kubelift: ignore[validation/statefulset-name]
