kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
featureGates:
  EphemeralContainers: true
nodes:
  - role: control-plane
    image: kindest/node:v1.20.15
kubeadmConfigPatches:
  - |
    apiVersion: kubeadm.k8s.io/v1beta2
    kind: ClusterConfiguration
    apiServer:
      extraArgs: {v: "2"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: tenant}
spec:
  selector: {matchLabels: {app: tenant}}
  template:
    metadata: {labels: {app: tenant}}
    spec:
      containers:
        - name: old
          image: registry.k8s.io/kube-apiserver:v1.18.3
          command: [kube-apiserver, --insecure-port=0]
        - name: new-enough
          image: registry.k8s.io/kube-apiserver:v1.23.3
          command: [kube-apiserver, --insecure-port=0]
        - name: in-a-shell
          image: registry.k8s.io/hyperkube:v1.18.3
          command: [sh, -c, exec kube-apiserver --insecure-port=0]
---
apiVersion: kubescheduler.config.k8s.io/v1beta2
kind: KubeSchedulerConfiguration
profiles:
  - plugins:
      multiPoint:
        disabled: [{name: ImageLocality}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: accepted}
spec:
  serviceName: accepted
  selector: {matchLabels: {app: accepted}}
  template:
    metadata: {labels: {app: accepted}}
    spec:
      volumes: [{name: data, emptyDir: {}}, {name: data, emptyDir: {}}]
      containers:
        - {name: db, image: db, resources: {requests: {cpu: 0.0005}, limits: {cpu: 0.0003}}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
