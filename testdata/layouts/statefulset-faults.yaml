apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: names
spec:
  serviceName: web
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/web:1
          ports:
            - name: a-name-that-is-too-long
              containerPort: 80
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: mount
spec:
  serviceName: web
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      volumes:
        - name: settings
          configMap:
            name: web
      containers:
        - name: web
          image: example.com/web:1
          volumeMounts:
            - name: web
              mountPath: /etc/web
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: request
spec:
  serviceName: web
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/web:1
          resources:
            limits:
              memory: 1G
            requests:
              memory: 1Gi
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: image
spec:
  serviceName: web
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: claims
spec:
  serviceName: web
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/web:1
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes:
          - ReadWrite
        resources:
          requests:
            storage: 1Gi
