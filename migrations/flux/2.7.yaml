# Flux's CRDs have no conversion webhook, so the controllers read every version as the newest one. A default that
# lives in a controller, such as HelmRelease's maxHistory, does not depend on the manifest's version.
# An entry lists `required` only if a move can end at its `to`.
product: flux
release: "2.7"
source: https://github.com/fluxcd/flux2/blob/v2.7.0/manifests/crds/kustomization.yaml

introduced:
  image.toolkit.fluxcd.io/v1: [ImagePolicy, ImageRepository, ImageUpdateAutomation]

removed:
  - rule: flux/source-v1beta1
    api: source.toolkit.fluxcd.io/v1beta1
    kinds: [GitRepository]
    deprecated: "2.0"
    to: source.toolkit.fluxcd.io/v1beta2
    rewrite:
      - refuse: spec.timeout
        values: ["*h*"]
        review-unknown: true
        why: It takes no hours now. Write it in minutes.

  - rule: flux/source-v1beta1
    api: source.toolkit.fluxcd.io/v1beta1
    kinds: [Bucket]
    deprecated: "2.3"
    to: source.toolkit.fluxcd.io/v1beta2
    required: [spec.bucketName, spec.endpoint, spec.interval]
    rewrite:
      - refuse: spec.timeout
        values: ["*h*"]
        review-unknown: true
        why: It takes no hours now. Write it in minutes.

  - rule: flux/source-v1beta1
    api: source.toolkit.fluxcd.io/v1beta1
    kinds: [HelmChart]
    deprecated: "2.3"
    to: source.toolkit.fluxcd.io/v1beta2

  # The timeout loses its default of 60s in the schema; the controller has the same one.
  - rule: flux/source-v1beta1
    api: source.toolkit.fluxcd.io/v1beta1
    kinds: [HelmRepository]
    deprecated: "2.3"
    to: source.toolkit.fluxcd.io/v1beta2
    rewrite:
      - refuse: spec.timeout
        values: ["*h*"]
        review-unknown: true
        why: It takes no hours now. Write it in minutes.

  - rule: flux/kustomize-v1beta1
    api: kustomize.toolkit.fluxcd.io/v1beta1
    kinds: [Kustomization]
    deprecated: "2.0"
    to: kustomize.toolkit.fluxcd.io/v1beta2

  - rule: flux/helm-v2beta1
    api: helm.toolkit.fluxcd.io/v2beta1
    kinds: [HelmRelease]
    deprecated: "2.2"
    to: helm.toolkit.fluxcd.io/v2beta2
    required: [spec.interval]
    rewrite:
      - refuse: spec.serviceAccountName
        values: [""]
        review-unknown: true
        why: It may not be empty now. Delete an empty one.

  - rule: flux/notification-v1beta1
    api: notification.toolkit.fluxcd.io/v1beta1
    kinds: [Receiver]
    deprecated: "2.0"
    to: notification.toolkit.fluxcd.io/v1beta2

  - rule: flux/notification-v1beta1
    api: notification.toolkit.fluxcd.io/v1beta1
    kinds: [Alert, Provider]
    deprecated: "2.2"
    to: notification.toolkit.fluxcd.io/v1beta2

  - rule: flux/image-v1beta1
    api: image.toolkit.fluxcd.io/v1beta1
    kinds: [ImagePolicy]
    to: image.toolkit.fluxcd.io/v1beta2

  # The default that v1beta2 gives exclusionList, the .sig tags, is the one that the controller already used.
  - rule: flux/image-v1beta1
    api: image.toolkit.fluxcd.io/v1beta1
    kinds: [ImageRepository]
    to: image.toolkit.fluxcd.io/v1beta2
    note: >-
      Flux 2.7 also drops the controller's automatic cloud login flags; a registry that relied on one needs
      spec.provider.
    source: https://github.com/fluxcd/image-reflector-controller/blob/v1.0.0/CHANGELOG.md

  - rule: flux/image-v1beta1
    api: image.toolkit.fluxcd.io/v1beta1
    kinds: [ImageUpdateAutomation]
    deprecated: "2.3"
    to: image.toolkit.fluxcd.io/v1beta2
    required: [spec.interval, spec.sourceRef, spec.git.commit, spec.git.commit.author, spec.git.commit.author.email]

constraints:
  - group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    at: [spec.kubeConfig]
    has: [secretRef, configMapRef]
    why: It needs secretRef or configMapRef. Delete an empty one.

  - group: kustomize.toolkit.fluxcd.io
    kinds: [Kustomization]
    at: [spec.kubeConfig]
    has: [secretRef, configMapRef]
    why: It needs secretRef or configMapRef. Delete an empty one.
