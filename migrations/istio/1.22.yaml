# All versions of a kind share one schema, and all are still served. EnvoyFilter, ProxyConfig and WasmPlugin have no
# v1. What v1 requires stands in the v1beta1 entries, and holds for v1alpha3 too.
product: istio
release: "1.22"
source: https://github.com/istio/istio/blob/1.22.0/manifests/charts/base/crds/crd-all.gen.yaml

introduced:
  networking.istio.io/v1: [DestinationRule, Gateway, ServiceEntry, Sidecar, VirtualService, WorkloadEntry, WorkloadGroup]
  security.istio.io/v1: [PeerAuthentication]
  telemetry.istio.io/v1: [Telemetry]

superseded:
  - rule: istio/networking-v1alpha3
    api: networking.istio.io/v1alpha3
    kinds: [DestinationRule, Gateway, ServiceEntry, Sidecar, VirtualService, WorkloadEntry, WorkloadGroup]
    to: networking.istio.io/v1

  - rule: istio/networking-v1beta1
    api: networking.istio.io/v1beta1
    kinds: [DestinationRule]
    to: networking.istio.io/v1
    required: [spec.host]

  - rule: istio/networking-v1beta1
    api: networking.istio.io/v1beta1
    kinds: [Gateway, Sidecar, VirtualService, WorkloadEntry]
    to: networking.istio.io/v1

  - rule: istio/networking-v1beta1
    api: networking.istio.io/v1beta1
    kinds: [ServiceEntry]
    to: networking.istio.io/v1
    required: [spec.hosts]

  - rule: istio/networking-v1beta1
    api: networking.istio.io/v1beta1
    kinds: [WorkloadGroup]
    to: networking.istio.io/v1
    required: [spec.template]

  - rule: istio/security-v1beta1
    api: security.istio.io/v1beta1
    kinds: [PeerAuthentication]
    to: security.istio.io/v1

  - rule: istio/telemetry-v1alpha1
    api: telemetry.istio.io/v1alpha1
    kinds: [Telemetry]
    to: telemetry.istio.io/v1
