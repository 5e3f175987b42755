resources: [object.yaml]
overrides: [shop.yaml]
