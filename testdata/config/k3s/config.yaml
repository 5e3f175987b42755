write-kubeconfig-mode: "0640"
kube-apiserver-arg:
  - feature-gates=EphemeralContainers=true
  - audit-log-maxage=30 # days
kubelet-arg+: "feature-gates=SeccompDefault=true,RotateKubeletServerCertificate=true"
# Another program.
kube-cloud-controller-manager-arg:
  - concurrent-service-syncs=2
