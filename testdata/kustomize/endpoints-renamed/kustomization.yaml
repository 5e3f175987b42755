namePrefix: live-
resources: [database.yaml]
