product: gateway-api
release: "0.5"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v0.5.0/config/crd

introduced:
  gateway.networking.k8s.io/v1beta1: [Gateway, GatewayClass, HTTPRoute]
  gateway.networking.k8s.io/v1alpha2: [ReferenceGrant]

removed:
  - rule: gateway-api/v1alpha1
    api: networking.x-k8s.io/v1alpha1
    kinds: [Gateway, GatewayClass, HTTPRoute, TCPRoute, TLSRoute, UDPRoute]
    to: gateway.networking.k8s.io/v1alpha2
    manual: >-
      The API was redesigned in a new group: a Gateway no longer selects routes, each route names its parents. Write
      the Gateway and its routes again together.

  - rule: gateway-api/v1alpha1
    api: networking.x-k8s.io/v1alpha1
    kinds: [BackendPolicy]
    note: BackendTLSPolicy in gateway.networking.k8s.io covers TLS to a backend.
    manual: The kind has no direct successor.
