resources: [host.yaml]
