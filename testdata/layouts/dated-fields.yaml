# args: --target 1.29
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: exported
  clusterName: east
  initializers: {pending: [{name: mesh.example.com}]}
spec:
  podSelector: {}
status: {}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports: [{port: 80}]
  topologyKeys: [kubernetes.io/hostname]
  trafficDistribution: PreferClose
---
apiVersion: v1
kind: Pod
metadata: {name: pod-level}
spec:
  resources:
    limits: {cpu: 1}
  containers:
    - name: app
      image: app
---
apiVersion: v1
kind: Pod
metadata: {name: container-level}
spec:
  containers:
    - name: app
      image: app
      resources:
        limits: {cpu: 1}
status:
  observedGeneration: 1
