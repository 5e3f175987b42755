product: flux
release: "2.0"
source: https://github.com/fluxcd/flux2/blob/v2.0.0/manifests/crds/kustomization.yaml

introduced:
  source.toolkit.fluxcd.io/v1: [GitRepository]
  kustomize.toolkit.fluxcd.io/v1: [Kustomization]
  notification.toolkit.fluxcd.io/v1: [Receiver]
