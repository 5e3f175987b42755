product: flux
release: "2.2"
source: https://github.com/fluxcd/flux2/blob/v2.2.0/manifests/crds/kustomization.yaml

introduced:
  helm.toolkit.fluxcd.io/v2beta2: [HelmRelease]
  notification.toolkit.fluxcd.io/v1beta3: [Alert, Provider]

constraints:
  - group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    at: [spec.chart.spec.chart]
    min-size: 1
    max-size: 2048
    why: It takes 1 to 2048 characters.

  - group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    at: [spec.serviceAccountName]
    min-size: 1
    max-size: 253
    why: It takes 1 to 253 characters.

  - group: source.toolkit.fluxcd.io
    kinds: [HelmRepository]
    at: [spec.url]
    matches: '(http|https|oci)://.*'
    why: It must start with http://, https:// or oci://.
