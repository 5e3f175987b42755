product: flux
release: "2.8"
source: https://github.com/fluxcd/flux2/blob/v2.8.0/manifests/crds/kustomization.yaml

removed:
  - rule: flux/source-v1beta2
    api: source.toolkit.fluxcd.io/v1beta2
    kinds: [GitRepository]
    deprecated: "2.0"
    to: source.toolkit.fluxcd.io/v1
    source: https://github.com/fluxcd/source-controller/blob/v1.0.0/CHANGELOG.md
    required: [spec.interval, spec.url, spec.verify.secretRef]
    rewrite:
      # Every release that serves v1 uses go-git, whatever this says.
      - remove: spec.gitImplementation
      # No controller ever read it.
      - remove: spec.accessFrom
    example: |
      apiVersion: source.toolkit.fluxcd.io/v1beta2
      kind: GitRepository
      metadata:
        name: fleet
      spec:
        interval: 1m
        url: https://git.example.com/fleet
        gitImplementation: go-git
        ref:
          branch: main

  - rule: flux/source-v1beta2
    api: source.toolkit.fluxcd.io/v1beta2
    kinds: [HelmChart]
    deprecated: "2.3"
    to: source.toolkit.fluxcd.io/v1
    source: https://github.com/fluxcd/source-controller/blob/v1.3.0/CHANGELOG.md
    required: [spec.chart, spec.interval, spec.sourceRef]
    rewrite:
      # With both fields set there is no fix: valuesFile belongs at the head of valuesFiles.
      - wrap-in-list: spec.valuesFile
      - move: spec.valuesFile
        to: spec.valuesFiles
      # No controller ever read it.
      - remove: spec.accessFrom
    example: |
      apiVersion: source.toolkit.fluxcd.io/v1beta2
      kind: HelmChart
      metadata:
        name: shop
      spec:
        interval: 10m
        chart: shop
        valuesFile: values-prod.yaml
        sourceRef:
          kind: HelmRepository
          name: charts

  - rule: flux/source-v1beta2
    api: source.toolkit.fluxcd.io/v1beta2
    kinds: [HelmRepository]
    deprecated: "2.3"
    to: source.toolkit.fluxcd.io/v1
    required: [spec.url]

  - rule: flux/source-v1beta2
    api: source.toolkit.fluxcd.io/v1beta2
    kinds: [Bucket]
    deprecated: "2.4"
    to: source.toolkit.fluxcd.io/v1
    required: [spec.bucketName, spec.endpoint, spec.interval]
    rewrite:
      # No controller ever read it.
      - remove: spec.accessFrom
    example: |
      apiVersion: source.toolkit.fluxcd.io/v1beta2
      kind: Bucket
      metadata:
        name: fleet
      spec:
        interval: 5m
        endpoint: s3.example.com
        bucketName: fleet
        accessFrom:
          namespaceSelectors:
            - matchLabels:
                team: shop

  - rule: flux/source-v1beta2
    api: source.toolkit.fluxcd.io/v1beta2
    kinds: [OCIRepository]
    deprecated: "2.6"
    to: source.toolkit.fluxcd.io/v1
    required: [spec.interval, spec.url]

  - rule: flux/kustomize-v1beta2
    api: kustomize.toolkit.fluxcd.io/v1beta2
    kinds: [Kustomization]
    deprecated: "2.0"
    to: kustomize.toolkit.fluxcd.io/v1
    source: https://github.com/fluxcd/kustomize-controller/blob/v1.0.0/CHANGELOG.md
    required: [spec.interval, spec.prune, spec.sourceRef, "spec.patches[].patch"]
    rewrite:
      - refuse: spec.patchesStrategicMerge
        why: Write each of these as an item of spec.patches, with the patch as a string.
      - refuse: spec.patchesJson6902
        why: Write each of these as an item of spec.patches, with its target and the operations as a string.
      # Unused since server-side apply came in, with v1beta2.
      - remove: spec.validation
    example: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
      kind: Kustomization
      metadata:
        name: apps
      spec:
        interval: 10m
        path: ./apps
        prune: true
        validation: client
        sourceRef:
          kind: GitRepository
          name: fleet

  - rule: flux/helm-v2beta2
    api: helm.toolkit.fluxcd.io/v2beta2
    kinds: [HelmRelease]
    deprecated: "2.3"
    to: helm.toolkit.fluxcd.io/v2
    source: https://github.com/fluxcd/helm-controller/blob/v1.0.0/CHANGELOG.md
    required: [spec.interval, "spec.postRenderers[].kustomize.patches[].patch"]
    rewrite:
      - refuse: spec.postRenderers[].kustomize.patchesStrategicMerge
        why: Write each of these as an item of the post-renderer's patches, with the patch as a string.
      - refuse: spec.postRenderers[].kustomize.patchesJson6902
        why: >-
          Write each of these as an item of the post-renderer's patches, with its target and the operations as a
          string.
      # With both fields set there is no fix: valuesFile belongs at the head of valuesFiles.
      - wrap-in-list: spec.chart.spec.valuesFile
      - move: spec.chart.spec.valuesFile
        to: spec.chart.spec.valuesFiles
    example: |
      apiVersion: helm.toolkit.fluxcd.io/v2beta2
      kind: HelmRelease
      metadata:
        name: shop
      spec:
        interval: 10m
        chart:
          spec:
            chart: shop
            valuesFile: values-prod.yaml
            sourceRef:
              kind: HelmRepository
              name: charts

constraints:
  - group: source.toolkit.fluxcd.io
    kinds: [HelmChart]
    at: [spec]
    where: [{path: sourceRef.kind, is: GitRepository|Bucket}]
    lacks: [verify]
    why: Only a chart from a HelmRepository takes verify.
