resources: [../base]
components: [../labels]
