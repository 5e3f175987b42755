ports: [80]
cpu: 70
rate: 500m
labels: {queue: orders}
metrics:
  - type: Resource
    resource: {name: cpu, targetAverageUtilization: 60}
