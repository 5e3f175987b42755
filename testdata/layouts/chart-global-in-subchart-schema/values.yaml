global: {metrics: [{type: Resource, resource: {name: cpu, targetAverageUtilization: 60}}]}
