product: gateway-api
release: "1.0"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v1.0.0/config/crd

introduced:
  gateway.networking.k8s.io/v1: [Gateway, GatewayClass, HTTPRoute]
  gateway.networking.k8s.io/v1alpha2: [BackendTLSPolicy]

superseded:
  - rule: gateway-api/v1beta1
    api: gateway.networking.k8s.io/v1beta1
    kinds: [Gateway, GatewayClass, HTTPRoute]
    to: gateway.networking.k8s.io/v1
