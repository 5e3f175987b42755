#cloud-config
runcmd:
- apt-get install -y kubelet=1.21.2-00
- echo "KUBELET_EXTRA_ARGS=--feature-gates=EphemeralContainers=true --v=2" > /etc/default/kubelet
