configurations: [fields.yaml]
