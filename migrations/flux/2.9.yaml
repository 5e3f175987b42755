product: flux
release: "2.9"
source: https://github.com/fluxcd/flux2/blob/v2.9.0/manifests/crds/kustomization.yaml

removed:
  - rule: flux/notification-v1beta2
    api: notification.toolkit.fluxcd.io/v1beta2
    kinds: [Receiver]
    deprecated: "2.0"
    to: notification.toolkit.fluxcd.io/v1
    required: [spec.resources, "spec.resources[].kind", spec.secretRef, spec.type]

  # Alert and Provider have no v1.
  - rule: flux/notification-v1beta2
    api: notification.toolkit.fluxcd.io/v1beta2
    kinds: [Alert]
    deprecated: "2.2"
    to: notification.toolkit.fluxcd.io/v1beta3
    required: [spec.eventSources, "spec.eventSources[].kind", spec.providerRef]

  - rule: flux/notification-v1beta2
    api: notification.toolkit.fluxcd.io/v1beta2
    kinds: [Provider]
    deprecated: "2.2"
    to: notification.toolkit.fluxcd.io/v1beta3
    source: https://github.com/fluxcd/notification-controller/blob/v1.2.0/CHANGELOG.md
    required: [spec.type]
    rewrite:
      # A v1beta3 Provider is never reconciled. Flux 2.2.0 refuses the field; later releases take it and ignore it.
      - remove: spec.interval
        still-valid: true
    example: |
      apiVersion: notification.toolkit.fluxcd.io/v1beta2
      kind: Provider
      metadata:
        name: chat
      spec:
        type: slack
        channel: deploys
        interval: 10m
        secretRef:
          name: slack-url

  - rule: flux/image-v1beta2
    api: image.toolkit.fluxcd.io/v1beta2
    kinds: [ImagePolicy]
    deprecated: "2.7"
    to: image.toolkit.fluxcd.io/v1
    required: [spec.imageRepositoryRef, spec.policy]

  - rule: flux/image-v1beta2
    api: image.toolkit.fluxcd.io/v1beta2
    kinds: [ImageRepository]
    deprecated: "2.7"
    to: image.toolkit.fluxcd.io/v1
    required: [spec.image, spec.interval]

  - rule: flux/image-v1beta2
    api: image.toolkit.fluxcd.io/v1beta2
    kinds: [ImageUpdateAutomation]
    deprecated: "2.7"
    to: image.toolkit.fluxcd.io/v1
    source: https://github.com/fluxcd/image-automation-controller/blob/v1.0.0/docs/spec/v1/imageupdateautomations.md
    required:
      - spec.interval
      - spec.sourceRef
      - spec.git.commit
      - spec.git.commit.author
      - spec.git.commit.author.email
      - spec.git.commit.signingKey.secretRef
    rewrite:
      - review: spec.git.commit.messageTemplate
        values: ["*.Updated*", "*.ImageResult*"]
        why: >-
          From Flux 2.7 a template that uses .Updated or .Changed.ImageResult is an error and nothing is committed.
          Check that this one uses neither.
    example: |
      apiVersion: image.toolkit.fluxcd.io/v1beta2
      kind: ImageUpdateAutomation
      metadata:
        name: shop
      spec:
        interval: 10m
        sourceRef:
          kind: GitRepository
          name: fleet
        git:
          commit:
            author:
              email: flux@example.com
            messageTemplate: Update images
