podLabels: {}
