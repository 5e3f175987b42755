resources: [object.yaml]
namePrefix: live-
