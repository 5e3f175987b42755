resources: [../b, gone.yaml]
