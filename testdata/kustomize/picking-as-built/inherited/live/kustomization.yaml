resources: [../base, object.yaml]
