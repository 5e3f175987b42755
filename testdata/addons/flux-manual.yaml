# args: --target 1.37 --target flux=2.9 --deprecated --unsafe-fixes
apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
kind: Kustomization
metadata:
  name: merge-patch
spec:
  interval: 10m
  prune: true
  sourceRef: {kind: GitRepository, name: fleet}
  patchesStrategicMerge:
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: shop}, spec: {replicas: 3}}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1beta1
kind: Kustomization
metadata:
  name: json-patch
spec:
  interval: 10m
  prune: true
  sourceRef: {kind: GitRepository, name: fleet}
  patchesJson6902:
    - target: {kind: Deployment, name: shop}
      patch:
        - {op: remove, path: /spec/replicas}
---
apiVersion: helm.toolkit.fluxcd.io/v2beta1
kind: HelmRelease
metadata:
  name: merge-patch
spec:
  interval: 10m
  chart:
    spec:
      chart: shop
      sourceRef: {kind: HelmRepository, name: charts}
  postRenderers:
    - kustomize:
        patchesStrategicMerge:
          - {apiVersion: apps/v1, kind: Deployment, metadata: {name: shop}, spec: {replicas: 3}}
---
apiVersion: helm.toolkit.fluxcd.io/v2beta2
kind: HelmRelease
metadata:
  name: json-patch
spec:
  interval: 10m
  chart:
    spec:
      chart: shop
      sourceRef: {kind: HelmRepository, name: charts}
  postRenderers:
    - kustomize:
        patchesJson6902:
          - target: {kind: Deployment, name: shop}
            patch:
              - {op: remove, path: /spec/replicas}
---
apiVersion: source.toolkit.fluxcd.io/v1beta2
kind: HelmChart
metadata:
  name: both-values-fields
spec:
  interval: 10m
  chart: till
  valuesFile: values.yaml
  valuesFiles: [values-prod.yaml]
  sourceRef: {kind: HelmRepository, name: charts}
---
apiVersion: source.toolkit.fluxcd.io/v1beta1
kind: GitRepository
metadata:
  name: timeout-in-hours
spec: {interval: 2h, url: "https://git.example.com/fleet", timeout: 1h}
---
apiVersion: source.toolkit.fluxcd.io/v1beta1
kind: Bucket
metadata:
  name: timeout-in-hours
spec: {interval: 2h, endpoint: s3.example.com, bucketName: assets, timeout: 1h30m}
---
apiVersion: source.toolkit.fluxcd.io/v1beta1
kind: HelmRepository
metadata:
  name: timeout-in-hours
spec: {interval: 2h, url: "https://charts.example.com", timeout: 1h}
---
apiVersion: helm.toolkit.fluxcd.io/v2beta1
kind: HelmRelease
metadata:
  name: empty-account
spec:
  interval: 10m
  serviceAccountName: ""
  chart:
    spec:
      chart: shop
      sourceRef: {kind: HelmRepository, name: charts}
