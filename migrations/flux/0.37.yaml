product: flux
release: "0.37"
source: https://github.com/fluxcd/flux2/blob/v0.37.0/manifests/crds/kustomization.yaml

removed:
  - rule: flux/image-v1alpha1
    api: image.toolkit.fluxcd.io/v1alpha1
    kinds: [ImagePolicy, ImageRepository]
    to: image.toolkit.fluxcd.io/v1alpha2

  - rule: flux/image-v1alpha1
    api: image.toolkit.fluxcd.io/v1alpha1
    kinds: [ImageUpdateAutomation]
    to: image.toolkit.fluxcd.io/v1alpha2
    source: https://github.com/fluxcd/image-automation-controller/blob/v0.9.0/docs/spec/v1alpha2/imageupdateautomations.md
    rewrite:
      - move: spec.checkout.gitRepositoryRef
        to: spec.sourceRef
      - default: spec.sourceRef.kind
        value: GitRepository
        before: name
      - move: spec.checkout.branch
        to: spec.git.checkout.ref.branch
      - move: spec.commit
        to: spec.git.commit
      - move: spec.git.commit.authorName
        to: spec.git.commit.author.name
      - move: spec.git.commit.authorEmail
        to: spec.git.commit.author.email
      - move: spec.push
        to: spec.git.push
    example: |
      apiVersion: image.toolkit.fluxcd.io/v1alpha1
      kind: ImageUpdateAutomation
      metadata:
        name: shop
      spec:
        interval: 10m
        checkout:
          gitRepositoryRef:
            name: fleet
          branch: main
        commit:
          authorName: Flux
          authorEmail: flux@example.com

  - rule: flux/image-v1alpha2
    api: image.toolkit.fluxcd.io/v1alpha2
    kinds: [ImagePolicy]
    to: image.toolkit.fluxcd.io/v1beta1
    required: [spec.imageRepositoryRef, spec.policy]

  - rule: flux/image-v1alpha2
    api: image.toolkit.fluxcd.io/v1alpha2
    kinds: [ImageRepository]
    to: image.toolkit.fluxcd.io/v1beta1

  - rule: flux/image-v1alpha2
    api: image.toolkit.fluxcd.io/v1alpha2
    kinds: [ImageUpdateAutomation]
    to: image.toolkit.fluxcd.io/v1beta1
    required: [spec.interval, spec.sourceRef, spec.git.commit, spec.git.commit.author, spec.git.commit.author.email]

constraints:
  - group: source.toolkit.fluxcd.io
    kinds: [Bucket, GitRepository, HelmChart, HelmRepository, OCIRepository]
    at: [spec.interval]
    matches: '([0-9]+(\.[0-9]+)?(ms|s|m|h))+'
    why: It takes only numbers with the units ms, s, m and h.

  - group: source.toolkit.fluxcd.io
    kinds: [Bucket, GitRepository, HelmChart, HelmRepository, OCIRepository]
    at: [spec.timeout]
    matches: '([0-9]+(\.[0-9]+)?(ms|s|m))+'
    why: It takes only numbers with the units ms, s and m.

  - group: image.toolkit.fluxcd.io
    kinds: [ImageRepository, ImageUpdateAutomation]
    at: [spec.interval]
    matches: '([0-9]+(\.[0-9]+)?(ms|s|m|h))+'
    why: It takes only numbers with the units ms, s, m and h.

  - group: image.toolkit.fluxcd.io
    kinds: [ImageRepository, ImageUpdateAutomation]
    at: [spec.timeout]
    matches: '([0-9]+(\.[0-9]+)?(ms|s|m))+'
    why: It takes only numbers with the units ms, s and m.

  - group: kustomize.toolkit.fluxcd.io
    kinds: [Kustomization]
    at: [spec.interval, spec.retryInterval, spec.timeout]
    matches: '([0-9]+(\.[0-9]+)?(ms|s|m|h))+'
    why: It takes only numbers with the units ms, s, m and h.

  - group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    at: [spec.interval, spec.timeout, spec.chart.spec.interval, spec.install.timeout, spec.upgrade.timeout,
      spec.test.timeout, spec.rollback.timeout, spec.uninstall.timeout]
    matches: '([0-9]+(\.[0-9]+)?(ms|s|m|h))+'
    why: It takes only numbers with the units ms, s, m and h.

  - group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    at: ["spec.valuesFrom[].valuesKey"]
    matches: '[-._a-zA-Z0-9]{1,253}'
    why: It must be a valid key of a ConfigMap or a Secret.

  - group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    at: ["spec.valuesFrom[].targetPath"]
    matches: '([a-zA-Z0-9_\-.\\/]|\[[0-9]{1,5}\])+'
    max-size: 250
    why: It takes up to 250 letters, digits, indexes in brackets and the characters `_-.\/`.
