apiVersion: kubeadm.k8s.io/v1beta3
kind: ClusterConfiguration
apiServer:
  extraArgs:
    audit-log-maxage: "30" # days
    feature-gates: EphemeralContainers=true
    insecure-port: "0"
