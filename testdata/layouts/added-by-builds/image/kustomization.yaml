resources: [../web]
images:
  - name: example.com/web
    newName: k8s.gcr.io/web
    newTag: "2"
