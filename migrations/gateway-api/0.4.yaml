product: gateway-api
release: "0.4"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v0.4.0/config/crd

introduced:
  gateway.networking.k8s.io/v1alpha2: [Gateway, GatewayClass, HTTPRoute, ReferencePolicy, TCPRoute, TLSRoute, UDPRoute]
