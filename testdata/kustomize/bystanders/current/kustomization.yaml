resources: [objects.yaml]
components: [../labels]
