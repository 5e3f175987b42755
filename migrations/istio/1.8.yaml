product: istio
release: "1.8"
source: https://github.com/istio/istio/tree/1.8.0/manifests/charts/base/crds

removed:
  - rule: istio/mixer
    api: config.istio.io/v1alpha2
    kinds: [adapter, attributemanifest, handler, instance, rule, template, HTTPAPISpec, HTTPAPISpecBinding, QuotaSpec, QuotaSpecBinding]
    note: Mixer, which read these, is gone; the proxies do its work.
    manual: >-
      Nothing takes this object's place one for one. Set up telemetry, rate limits and checks again in the proxies.
