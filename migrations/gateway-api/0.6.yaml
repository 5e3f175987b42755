product: gateway-api
release: "0.6"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v0.6.0/config/crd

introduced:
  gateway.networking.k8s.io/v1beta1: [ReferenceGrant]
  gateway.networking.k8s.io/v1alpha2: [GRPCRoute]

removed:
  - rule: gateway-api/referencepolicy
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [ReferencePolicy]
    deprecated: "0.5"
    to: gateway.networking.k8s.io/v1beta1
    to-kind: ReferenceGrant
    unsafe: Another kind makes a new object, and the old one has to be deleted.
