product: istio
release: "1.5"
source: https://github.com/istio/api/blob/1.5.0/kubernetes/customresourcedefinitions.gen.yaml

introduced:
  networking.istio.io/v1beta1: [DestinationRule, Gateway, ServiceEntry, Sidecar, VirtualService]
  security.istio.io/v1beta1: [PeerAuthentication, RequestAuthentication]
