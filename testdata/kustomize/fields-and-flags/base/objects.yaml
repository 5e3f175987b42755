apiVersion: v1
kind: Pod
metadata: {name: indexed}
spec:
  hostNetwork: true
  containers:
    - name: scheduler
      image: registry.k8s.io/kube-scheduler:v1.37.0
      command: [kube-scheduler, --port=0, --v=2, --leader-elect=true]
---
apiVersion: v1
kind: Pod
metadata:
  name: appended
spec:
  containers:
    - name: scheduler
      image: registry.k8s.io/kube-scheduler:v1.37.0
      command: [kube-scheduler, --port=0, --v=2, --leader-elect=true]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: overridden
spec:
  selector:
    matchLabels: {app: overridden}
  template:
    metadata:
      labels: {app: overridden}
    spec:
      containers:
        - {name: app, image: app}
      nodeSelector:
        beta.kubernetes.io/arch: amd64
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: merged
spec:
  selector:
    matchLabels: {app: merged}
  template:
    metadata:
      labels: {app: merged}
    spec:
      containers:
        - {name: app, image: app}
      nodeSelector:
        beta.kubernetes.io/arch: amd64
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: annotated
  annotations:
    kubernetes.io/ingress.class: nginx
spec:
  rules:
    - host: shop.test
