product: flux
release: "0.28"
source: https://github.com/fluxcd/flux2/blob/v0.28.0/manifests/crds/kustomization.yaml

introduced:
  source.toolkit.fluxcd.io/v1beta2: [Bucket, GitRepository, HelmChart, HelmRepository]
