#cloud-config
write_files:
  - path: /etc/kubernetes/kubeadm.yaml
    content: |
      apiVersion: kubeadm.k8s.io/v1beta3
      kind: ClusterConfiguration
      apiServer:
        extraArgs:
          audit-log-maxage: "30" # days
runcmd:
  - kubeadm init --config /etc/kubernetes/kubeadm.yaml
