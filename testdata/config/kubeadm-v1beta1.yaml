# args: --target 1.37 --unsafe-fixes
apiVersion: kubeadm.k8s.io/v1beta1
kind: InitConfiguration
localAPIEndpoint:
  advertiseAddress: 192.0.2.1
nodeRegistration:
  criSocket: unix:///run/example/cri.sock
  kubeletExtraArgs:
    node-labels: pool=control # read by the autoscaler
---
apiVersion: kubeadm.k8s.io/v1beta1
kind: ClusterConfiguration
kubernetesVersion: v1.16.15
useHyperKubeImage: false
dns:
  type: CoreDNS
apiServer:
  timeoutForControlPlane: 4m0s
  extraArgs:
    insecure-port: "0"
