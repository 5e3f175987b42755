resources: [deployment.yaml]
images:
  - {name: k8s.gcr.io/pause, newTag: "3.9"}
