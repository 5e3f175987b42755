resources: [objects.yaml]
transformers: [plugin.yaml]
