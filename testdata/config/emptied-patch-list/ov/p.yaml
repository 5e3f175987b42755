apiVersion: apps/v1
kind: Deployment
metadata: {name: s}
spec:
  template:
    spec:
      containers:
      - name: s
        command: [kube-scheduler]
        args:
        - --port=0
