apiVersion: apps/v1
kind: Deployment
metadata: {name: s}
spec:
  selector: {matchLabels: {a: b}}
  template:
    metadata: {labels: {a: b}}
    spec:
      containers:
      - name: s
        image: x
        command: [kube-scheduler]
        args:
        - --v=2
        - --leader-elect=false
