product: gateway-api
release: "1.3"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v1.3.0/config/crd

introduced:
  gateway.networking.x-k8s.io/v1alpha1: [XBackendTrafficPolicy, XListenerSet]

removed:
  - rule: gateway-api/backendlbpolicy
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [BackendLBPolicy]
    to: gateway.networking.x-k8s.io/v1alpha1
    to-kind: XBackendTrafficPolicy
    unsafe: >-
      Another group and kind make a new object, which the implementation must support, and the old one has to be
      deleted.
    required: [spec.targetRefs]
    rewrite:
      - refuse: spec.sessionPersistence.idleTimeout
        why: Gateway API 1.6 drops this field.
    example: |
      apiVersion: gateway.networking.k8s.io/v1alpha2
      kind: BackendLBPolicy
      metadata:
        name: shop
      spec:
        targetRefs:
          - group: ""
            kind: Service
            name: shop
        sessionPersistence:
          sessionName: basket
