resources: [objects.yaml]
transformers: [hosts]
