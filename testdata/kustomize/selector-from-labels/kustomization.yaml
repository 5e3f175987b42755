resources: [agent.yaml]
labels:
  - pairs: {app: agent}
    includeSelectors: true
