product: flux
release: "2.3"
source: https://github.com/fluxcd/flux2/blob/v2.3.0/manifests/crds/kustomization.yaml

introduced:
  source.toolkit.fluxcd.io/v1: [HelmChart, HelmRepository]
  helm.toolkit.fluxcd.io/v2: [HelmRelease]
  image.toolkit.fluxcd.io/v1beta2: [ImageUpdateAutomation]
