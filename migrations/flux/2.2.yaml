product: flux
release: "2.2"
source: https://github.com/fluxcd/flux2/blob/v2.2.0/manifests/crds/kustomization.yaml

introduced:
  helm.toolkit.fluxcd.io/v2beta2: [HelmRelease]
  notification.toolkit.fluxcd.io/v1beta3: [Alert, Provider]
