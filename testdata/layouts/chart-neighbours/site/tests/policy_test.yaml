templates: [policy.yaml]
tests: []
