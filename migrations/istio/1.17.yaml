product: istio
release: "1.17"
source: https://github.com/istio/istio/blob/1.17.0/manifests/charts/base/crds/crd-all.gen.yaml

introduced:
  security.istio.io/v1: [AuthorizationPolicy, RequestAuthentication]

superseded:
  - rule: istio/security-v1beta1
    api: security.istio.io/v1beta1
    kinds: [AuthorizationPolicy, RequestAuthentication]
    to: security.istio.io/v1
