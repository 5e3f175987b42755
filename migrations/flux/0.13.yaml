product: flux
release: "0.13"
source: https://github.com/fluxcd/flux2/blob/v0.13.0/manifests/crds/kustomization.yaml

introduced:
  image.toolkit.fluxcd.io/v1alpha2: [ImagePolicy, ImageRepository, ImageUpdateAutomation]
