product: gateway-api
release: "1.4"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v1.4.0/config/crd

introduced:
  gateway.networking.k8s.io/v1: [BackendTLSPolicy]
  gateway.networking.k8s.io/v1alpha3: [TLSRoute]

deprecated:
  - rule: gateway-api/v1alpha3
    api: gateway.networking.k8s.io/v1alpha3
    kinds: [BackendTLSPolicy]
    to: gateway.networking.k8s.io/v1
    note: Only the experimental channel serves this version; the standard channel has v1 alone.
    required: [spec.targetRefs, spec.validation, spec.validation.hostname]
