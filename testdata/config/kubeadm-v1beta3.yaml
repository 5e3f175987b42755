# args: --target 1.37 --unsafe-fixes
apiVersion: kubeadm.k8s.io/v1beta3
kind: InitConfiguration
localAPIEndpoint:
  advertiseAddress: 192.0.2.1
nodeRegistration:
  criSocket: unix:///run/example/cri.sock
  kubeletExtraArgs:
    # Small nodes.
    max-pods: "60"
---
apiVersion: kubeadm.k8s.io/v1beta3
kind: ClusterConfiguration
kubernetesVersion: v1.30.3
featureGates:
  PublicKeysECDSA: true
apiServer:
  timeoutForControlPlane: 8m # slow disks
  extraArgs:
    audit-log-maxage: "30" # days
    feature-gates: EphemeralContainers=true,APIResponseCompression=false
    audit-log-path: ""
controllerManager:
  extraArgs:
    concurrent-service-syncs: "2"
scheduler:
  extraArgs: {}
etcd:
  local:
    dataDir: /var/lib/etcd
    extraArgs:
      quota-backend-bytes: "8589934592"
