product: flux
release: "0.18"
source: https://github.com/fluxcd/flux2/blob/v0.18.0/manifests/crds/kustomization.yaml

introduced:
  kustomize.toolkit.fluxcd.io/v1beta2: [Kustomization]
