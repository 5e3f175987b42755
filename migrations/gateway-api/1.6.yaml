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
    required: [spec.rules, "spec.rules[].backendRefs"]
    rewrite:
      - refuse: spec.rules
        more-than: 1
        review-unknown: true
        why: v1 takes one rule. Put the backends into one rule, or give each rule a route of its own.
