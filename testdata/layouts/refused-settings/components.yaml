apiVersion: v1
kind: Pod
metadata: {name: kube-apiserver}
spec:
  containers:
    - name: kube-apiserver
      image: registry.k8s.io/kube-apiserver:v1.19.0
      command: [kube-apiserver, "--etcd-servers=https://127.0.0.1:2379", --service-account-key-file=sa.pub]
      livenessProbe:
        httpGet: {path: /healthz, port: 8080}
---
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
runtimeConfig:
  resource.k8s.io/v1alpha2: "false"
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerLogMaxFiles: 1
cpuCFSQuotaPeriod: 5ms
enforceNodeAllocatable: [pods, pods]
featureGates: {CustomCPUCFSQuotaPeriod: false}
runOnce: true
showHiddenMetricsForVersion: "1.20"
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerLogMaxFiles: 5
cpuCFSQuotaPeriod: 5ms
enforceNodeAllocatable: [pods]
runOnce: false
showHiddenMetricsForVersion: ""
---
apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
  - resources: [secrets]
    providers:
      - kms: {apiVersion: v2, name: new, endpoint: "unix:///run/new.sock"}
      - kms: {apiVersion: v1, name: old, endpoint: "unix:///run/old.sock"}
