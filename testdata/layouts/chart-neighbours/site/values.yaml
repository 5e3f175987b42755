web:
  scaling:
    metrics:
      - type: Pods
        pods:
          metricName: load
          targetAverageValue: 4
