resources: [../base]
components: [../recreate]
