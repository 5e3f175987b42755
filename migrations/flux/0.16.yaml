product: flux
release: "0.16"
source: https://github.com/fluxcd/flux2/blob/v0.16.0/manifests/crds/kustomization.yaml

introduced:
  image.toolkit.fluxcd.io/v1beta1: [ImagePolicy, ImageRepository, ImageUpdateAutomation]
