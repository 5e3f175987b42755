resources: [objects.yaml]
patchesStrategicMerge:
  - |
    apiVersion: extensions/v1beta1
    kind: Ingress
    metadata: {name: shop, labels: {tier: web}}
    ---
    apiVersion: extensions/v1beta1
    kind: Deployment
    metadata: {name: shop, labels: {tier: web}}
