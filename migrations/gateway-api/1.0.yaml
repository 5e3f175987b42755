product: gateway-api
release: "1.0"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v1.0.0/config/crd

introduced:
  gateway.networking.k8s.io/v1: [Gateway, GatewayClass, HTTPRoute]
  gateway.networking.k8s.io/v1alpha2: [BackendTLSPolicy]

superseded:
  - rule: gateway-api/v1beta1
    api: gateway.networking.k8s.io/v1beta1
    kinds: [Gateway]
    to: gateway.networking.k8s.io/v1
    required: [spec.gatewayClassName, spec.listeners]

  - rule: gateway-api/v1beta1
    api: gateway.networking.k8s.io/v1beta1
    kinds: [GatewayClass]
    to: gateway.networking.k8s.io/v1
    required: [spec.controllerName]

  - rule: gateway-api/v1beta1
    api: gateway.networking.k8s.io/v1beta1
    kinds: [HTTPRoute]
    to: gateway.networking.k8s.io/v1
    required: [spec]
