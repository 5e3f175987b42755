# args: --target 1.37 --target flux=2.9 --deprecated --unsafe-fixes
apiVersion: source.toolkit.fluxcd.io/v1beta1
kind: GitRepository
metadata:
  name: fleet
spec:
  interval: 1m
  url: https://git.example.com/fleet
  gitImplementation: libgit2
  ref:
    branch: main # protected
  accessFrom:
    namespaceSelectors:
      - matchLabels: {team: shop}
---
apiVersion: source.toolkit.fluxcd.io/v1beta2
kind: Bucket
metadata:
  name: assets
spec:
  interval: 5m
  endpoint: s3.example.com
  bucketName: assets
  accessFrom:
    namespaceSelectors:
      - matchLabels: {team: shop}
---
# HelmRepository keeps accessFrom in v1.
apiVersion: source.toolkit.fluxcd.io/v1beta1
kind: HelmRepository
metadata:
  name: charts
spec:
  interval: 1h
  url: https://charts.example.com
  accessFrom:
    namespaceSelectors:
      - matchLabels: {team: shop}
---
apiVersion: source.toolkit.fluxcd.io/v1beta2
kind: HelmChart
metadata:
  name: till
spec:
  interval: 10m
  chart: till
  valuesFile: values-prod.yaml
  sourceRef: {kind: HelmRepository, name: charts}
  accessFrom:
    namespaceSelectors:
      - matchLabels: {team: shop}
---
apiVersion: source.toolkit.fluxcd.io/v1beta2
kind: OCIRepository
metadata:
  name: policies
spec:
  interval: 10m
  url: oci://registry.example.com/policies
---
apiVersion: kustomize.toolkit.fluxcd.io/v1beta1
kind: Kustomization
metadata:
  name: apps
spec:
  interval: 10m
  path: ./apps
  prune: true
  validation: client
  sourceRef: {kind: GitRepository, name: fleet}
---
apiVersion: helm.toolkit.fluxcd.io/v2beta1
kind: HelmRelease
metadata:
  name: shop
spec:
  interval: 10m
  chart:
    spec:
      chart: shop
      valuesFile: values-prod.yaml # ships inside the chart
      sourceRef: {kind: HelmRepository, name: charts}
  values:
    valuesFile: not-a-flux-field
---
apiVersion: notification.toolkit.fluxcd.io/v1beta2
kind: Provider
metadata:
  name: chat
spec:
  type: slack
  interval: 10m
  secretRef: {name: slack-url}
---
apiVersion: notification.toolkit.fluxcd.io/v1beta1
kind: Alert
metadata:
  name: failures
spec:
  providerRef: {name: chat}
  eventSources:
    - {kind: Kustomization, name: apps}
---
apiVersion: notification.toolkit.fluxcd.io/v1beta1
kind: Receiver
metadata:
  name: push
spec:
  type: github
  secretRef: {name: webhook-token}
  resources:
    - {kind: GitRepository, name: fleet}
---
apiVersion: image.toolkit.fluxcd.io/v1beta1
kind: ImageRepository
metadata:
  name: shop
spec:
  interval: 5m
  image: registry.example.com/shop
---
apiVersion: image.toolkit.fluxcd.io/v1alpha2
kind: ImagePolicy
metadata:
  name: shop
spec:
  imageRepositoryRef: {name: shop}
  policy:
    semver: {range: 1.x}
---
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
    authorEmail: flux@example.com # may push without review
    messageTemplate: Update images
  push:
    branch: image-updates
---
apiVersion: source.toolkit.fluxcd.io/v1beta1
kind: HelmRepository
metadata:
  name: slow
spec: {interval: 2h, url: "https://charts.example.com", timeout: 90s}
---
apiVersion: image.toolkit.fluxcd.io/v1beta2
kind: ImageUpdateAutomation
metadata:
  name: lists-its-changes
spec:
  interval: 10m
  sourceRef: {kind: GitRepository, name: fleet}
  git:
    commit:
      author: {email: flux@example.com}
      messageTemplate: "Update {{ .Changed.Changes }}"
