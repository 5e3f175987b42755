product: gateway-api
release: "1.6"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v1.6.0/config/crd

introduced:
  gateway.networking.k8s.io/v1: [TCPRoute, UDPRoute]

deprecated:
  - rule: gateway-api/v1alpha2
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [TCPRoute, UDPRoute]
    to: gateway.networking.k8s.io/v1
    note: Only the experimental channel serves this version; the standard channel has v1 alone.
    unsafe: v1 refuses a route with more than one rule.
