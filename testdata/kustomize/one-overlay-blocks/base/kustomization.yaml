resources: [worker.yaml]
