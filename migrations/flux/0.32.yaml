product: flux
release: "0.32"
source: https://github.com/fluxcd/flux2/blob/v0.32.0/manifests/crds/kustomization.yaml

introduced:
  source.toolkit.fluxcd.io/v1beta2: [OCIRepository]
