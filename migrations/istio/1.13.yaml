product: istio
release: "1.13"
source: https://github.com/istio/api/blob/1.13.0/kubernetes/customresourcedefinitions.gen.yaml

introduced:
  networking.istio.io/v1beta1: [ProxyConfig, WorkloadGroup]
