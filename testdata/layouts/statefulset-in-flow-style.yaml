---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sound
spec:
  serviceName: db
  template:
    spec:
      containers:
        - name: db
          image: db
          ports:
            - {name: peers, containerPort: 7000}
            - {containerPort: 7001, name: clients}
          resources:
            requests: {cpu: 100m, memory: 1Gi}
            limits: {memory: 1Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: same-port-name
spec:
  serviceName: db
  template:
    spec:
      containers:
        - name: db
          image: db
          ports:
            - {name: peers, containerPort: 7000}
            - {containerPort: 7001, name: peers}
          resources:
            requests: {cpu: 100m, memory: 1Gi}
            limits: {memory: 1Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: above-its-limit
spec:
  serviceName: db
  template:
    spec:
      containers:
        - name: db
          image: db
          ports:
            - {name: peers, containerPort: 7000}
            - {containerPort: 7001, name: clients}
          resources:
            requests: {cpu: 100m, memory: 2Gi}
            limits: {memory: 1Gi}
