queue:
  metricSelector:
    matchLabels:
      queue: orders
