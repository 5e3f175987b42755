product: flux
release: "0.40"
source: https://github.com/fluxcd/flux2/blob/v0.40.0/manifests/crds/kustomization.yaml

introduced:
  image.toolkit.fluxcd.io/v1beta2: [ImagePolicy, ImageRepository]

constraints:
  - group: image.toolkit.fluxcd.io
    kinds: [ImageRepository]
    at: [spec.exclusionList]
    max-size: 25
    why: It takes at most 25 patterns. Join some with `|`.
