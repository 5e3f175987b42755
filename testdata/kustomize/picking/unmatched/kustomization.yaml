resources: [objects.yaml]
patches:
  - target: {kind: Deployment, labelSelector: "tier in (batch, cron)"}
    patch: |
      - {op: add, path: /spec/selector, value: {matchLabels: {app: shop}}}
