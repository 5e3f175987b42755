resources:
  - definition.yaml
patchesStrategicMerge:
  - webhook.yaml
