# The newest release checked. It serves every version that the earlier passes lead to.
product: istio
release: "1.30"
source: https://github.com/istio/istio/blob/1.30.3/manifests/charts/base/files/crd-all.gen.yaml
