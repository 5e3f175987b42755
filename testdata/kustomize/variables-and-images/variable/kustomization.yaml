resources: [settings.yaml]
configurations: [fields.yaml]
