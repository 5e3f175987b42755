product: gateway-api
release: "0.8"
source: https://github.com/kubernetes-sigs/gateway-api/tree/v0.8.0/config/crd

removed:
  - rule: gateway-api/v1alpha2
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [Gateway]
    deprecated: "0.6"
    to: gateway.networking.k8s.io/v1beta1
    required: [spec.gatewayClassName, spec.listeners]

  - rule: gateway-api/v1alpha2
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [GatewayClass]
    deprecated: "0.6"
    to: gateway.networking.k8s.io/v1beta1
    required: [spec.controllerName]

  - rule: gateway-api/v1alpha2
    api: gateway.networking.k8s.io/v1alpha2
    kinds: [HTTPRoute]
    deprecated: "0.6"
    to: gateway.networking.k8s.io/v1beta1
    required: [spec]
