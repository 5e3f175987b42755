cpu: 70
memory:
  targetAverageValue: 1Gi
