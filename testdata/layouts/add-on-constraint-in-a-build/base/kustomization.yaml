resources: [charts.yaml]
