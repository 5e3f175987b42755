product: flux
release: "2.6"
source: https://github.com/fluxcd/flux2/blob/v2.6.0/manifests/crds/kustomization.yaml

introduced:
  source.toolkit.fluxcd.io/v1: [OCIRepository]
