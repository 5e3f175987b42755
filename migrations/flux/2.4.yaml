product: flux
release: "2.4"
source: https://github.com/fluxcd/flux2/blob/v2.4.0/manifests/crds/kustomization.yaml

introduced:
  source.toolkit.fluxcd.io/v1: [Bucket]
