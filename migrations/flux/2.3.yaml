product: flux
release: "2.3"
source: https://github.com/fluxcd/flux2/blob/v2.3.0/manifests/crds/kustomization.yaml

introduced:
  source.toolkit.fluxcd.io/v1: [HelmChart, HelmRepository]
  helm.toolkit.fluxcd.io/v2: [HelmRelease]
  image.toolkit.fluxcd.io/v1beta2: [ImageUpdateAutomation]

constraints:
  - group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    at: [spec]
    has: [chart, chartRef]
    why: It needs chart or chartRef.

  - group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    at: [spec]
    where: [{path: chartRef.name, is: .+}]
    lacks: [chart]
    why: It takes chart or chartRef, and not both.

  - group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    at: [spec.chart.spec.sourceRef]
    has: [kind]
    why: It needs a kind.
