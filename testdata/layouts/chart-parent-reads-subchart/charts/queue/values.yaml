own:
  - type: Resource
    resource:
      name: cpu
      targetAverageUtilization: 60
shown:
  - type: Resource
    resource:
      name: cpu
      targetAverageUtilization: 60
