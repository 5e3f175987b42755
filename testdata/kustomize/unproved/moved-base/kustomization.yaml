resources: [job.yaml]
patches:
  - target: {group: batch, version: v1beta1, kind: CronJob}
    patch: '[{"op": "add", "path": "/metadata/labels", "value": {"paused": "yes"}}]'
