# args: --target 1.34
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: policy
spec:
  template:
    spec:
      containers:
        - name: store
          image: example.com/store:1
          imagePullPolicy: always
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: protocol
spec:
  template:
    spec:
      containers:
        - name: store
          image: example.com/store:1
          ports:
            - containerPort: 80
              protocol: tcp
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: quoted-port
spec:
  template:
    spec:
      containers:
        - name: store
          image: example.com/store:1
          readinessProbe:
            tcpSocket:
              port: "80"
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: successes
spec:
  template:
    spec:
      containers:
        - name: store
          image: example.com/store:1
          livenessProbe:
            successThreshold: 2
          readinessProbe:
            successThreshold: 2
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: account
spec:
  template:
    spec:
      serviceAccountName: Store
      containers:
        - name: store
          image: example.com/store:1
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: selectors
spec:
  template:
    spec:
      volumes:
        - name: scratch
          ephemeral:
            volumeClaimTemplate:
              spec:
                selector:
                  matchExpressions:
                    - {key: disk, operator: In, values: [very fast]}
      containers:
        - name: store
          image: example.com/store:1
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
        selector:
          matchExpressions:
            - {key: disk, operator: In, values: [very fast]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: claim-labels
spec:
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 1Gi
        selector:
          matchLabels:
            disk: very fast
