# Neither of the first two replaced its pods when the template changed.
apiVersion: extensions/v1beta1
kind: DaemonSet
metadata:
  name: log-shipper
spec:
  templateGeneration: 4
  template:
    metadata:
      labels:
        app: log-shipper
    spec:
      containers:
      - name: shipper
        image: example.com/shipper:5
---
apiVersion: apps/v1beta1
kind: StatefulSet
metadata:
    name: queue
spec:
    serviceName: queue # headless
    template:
        metadata:
            labels:
                app: queue
        spec:
            containers:
                - name: queue
                  image: example.com/queue:9
---
apiVersion: apps/v1beta2
kind: DaemonSet
metadata:
  name: already-rolling
spec:
  selector:
    matchLabels: {app: probe}
  template:
    metadata:
      labels: {app: probe}
    spec:
      containers: [{name: probe, image: example.com/probe:1}]
---
apiVersion: extensions/v1beta1
kind: ReplicaSet
metadata:
  name: anchored
  labels: &labels
    app: worker
spec:
  template:
    metadata:
      labels: *labels
    spec:
      containers: [{name: worker, image: example.com/worker:1}]
