product: flux
release: "0.38"
source: https://github.com/fluxcd/flux2/blob/v0.38.0/manifests/crds/kustomization.yaml

introduced:
  notification.toolkit.fluxcd.io/v1beta2: [Alert, Provider, Receiver]
