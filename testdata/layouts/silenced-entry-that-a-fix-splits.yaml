apiVersion: kubeadm.k8s.io/v1beta3
kind: ClusterConfiguration
apiServer:
  extraArgs:
    v: "2"
    insecure-port: "0" # kubelift: ignore[flag]
