product: gateway-api
release: "1.1"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v1.1.0/config/crd

introduced:
  gateway.networking.k8s.io/v1: [GRPCRoute]
  gateway.networking.k8s.io/v1alpha2: [BackendLBPolicy]
  gateway.networking.k8s.io/v1alpha3: [BackendTLSPolicy]

removed:
  # This follows the standard channel. The experimental one serves it until 1.2.
  - rule: gateway-api/v1alpha2
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [ReferenceGrant]
    deprecated: "0.8"
    to: gateway.networking.k8s.io/v1beta1
    required: [spec.from, spec.to]

  - rule: gateway-api/v1alpha2
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [BackendTLSPolicy]
    to: gateway.networking.k8s.io/v1alpha3
    note: No release serves both versions, so the CRD and its objects must be deleted and created again.
    required: [spec.targetRefs, spec.validation, spec.validation.hostname]
    rewrite:
      - refuse: spec.targetRef.namespace
        why: A policy now applies only in its own namespace. Put it beside its target and delete this field.
      - wrap-in-list: spec.targetRef
      - move: spec.targetRef
        to: spec.targetRefs
      - move: spec.tls
        to: spec.validation
      - move: spec.validation.caCertRefs
        to: spec.validation.caCertificateRefs
      - move: spec.validation.wellKnownCACerts
        to: spec.validation.wellKnownCACertificates
    example: |
      apiVersion: gateway.networking.k8s.io/v1alpha2
      kind: BackendTLSPolicy
      metadata:
        name: shop
      spec:
        targetRef:
          group: ""
          kind: Service
          name: shop
        tls:
          hostname: shop.example.com
          wellKnownCACerts: System

constraints:
  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    at: ["spec.listeners[]"]
    where: [{path: protocol, is: HTTPS}]
    field: tls.mode
    matches: Terminate
    why: An HTTPS listener must terminate TLS. To pass it through, use the protocol TLS.
