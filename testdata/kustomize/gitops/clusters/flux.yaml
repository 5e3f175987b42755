apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
spec:
  path: ./apps/shop
  healthChecks:
    - {apiVersion: extensions/v1beta1, kind: Deployment, name: shop}
  patches:
    - target: {version: v2beta1, kind: HorizontalPodAutoscaler}
      patch: |
        - op: replace
          path: /spec/metrics/0/resource/targetAverageUtilization
          value: 80
