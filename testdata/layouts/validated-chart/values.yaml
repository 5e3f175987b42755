port: 80
headless: false
topologyKeys: []
extra: {}
