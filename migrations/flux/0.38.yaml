product: flux
release: "0.38"
source: https://github.com/fluxcd/flux2/blob/v0.38.0/manifests/crds/kustomization.yaml

introduced:
  notification.toolkit.fluxcd.io/v1beta2: [Alert, Provider, Receiver]

constraints:
  - group: notification.toolkit.fluxcd.io
    kinds: [Alert]
    at: [spec.summary]
    max-size: 255
    why: It takes at most 255 characters.

  - group: notification.toolkit.fluxcd.io
    kinds: [Provider]
    at: [spec.address, spec.channel, spec.proxy, spec.username]
    max-size: 2048
    why: It takes at most 2048 characters.
