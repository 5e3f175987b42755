resources: [o.yaml]
