resources: ["https://example.com/base?ref=v1"]
patches: [{path: scale.yaml}]
