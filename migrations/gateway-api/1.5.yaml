product: gateway-api
release: "1.5"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v1.5.0/config/crd

introduced:
  gateway.networking.k8s.io/v1: [ListenerSet, ReferenceGrant, TLSRoute]

removed:
  - rule: gateway-api/xlistenerset
    api: gateway.networking.x-k8s.io/v1alpha1
    kinds: [XListenerSet]
    to: gateway.networking.k8s.io/v1
    to-kind: ListenerSet
    manual: >-
      Routes and ReferenceGrants name the set by group and kind, so they must change with it. Every listener now needs
      a port.

deprecated:
  # The changelog says that the experimental channel drops this version, but its CRDs serve it in 1.5 and 1.6.
  - rule: gateway-api/v1alpha2
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [TLSRoute]
    to: gateway.networking.k8s.io/v1
    note: Only the experimental channel serves this version; the standard channel has v1 alone.
    unsafe: v1 refuses an IP address among the hostnames.
    required: [spec.hostnames, spec.rules, "spec.rules[].backendRefs"]
    rewrite:
      - refuse: spec.rules
        more-than: 1
        review-unknown: true
        why: v1 takes one rule. Put the backends into one rule, or give each rule a route of its own.

  - rule: gateway-api/v1alpha3
    api: gateway.networking.k8s.io/v1alpha3
    kinds: [TLSRoute]
    to: gateway.networking.k8s.io/v1
    note: Only the experimental channel serves this version; the standard channel has v1 alone.

superseded:
  - rule: gateway-api/v1beta1
    api: gateway.networking.k8s.io/v1beta1
    kinds: [ReferenceGrant]
    to: gateway.networking.k8s.io/v1
    required: [spec.from, spec.to]

constraints:
  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: [spec.rules]
    min-size: 1
    why: It may not be empty.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute, GRPCRoute]
    at: ["spec.rules[].filters[].*", "spec.rules[].backendRefs[].filters[].*"]
    field: "*[].value"
    matches: &header-value '[!-~]+([\t ]?[!-~]+)*'
    why: The experimental channel takes only visible ASCII characters, with single blanks between them.

  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    at: ["spec.rules[].matches[].headers[].value"]
    matches: *header-value
    why: The experimental channel takes only visible ASCII characters, with single blanks between them.

  - group: gateway.networking.k8s.io
    kinds: [TLSRoute]
    at: ["spec.hostnames[]"]
    avoids: '[0-9]{1,3}(\.[0-9]{1,3}){3}'
    why: It may not be an IP address.

  - group: gateway.networking.k8s.io
    kinds: [TLSRoute]
    at: [spec.hostnames]
    min-size: 1
    why: It may not be empty.
