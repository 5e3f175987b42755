product: kubernetes
release: "1.20"
gates:
  SampleRemoved: {stage: alpha, default: false}
kubeadm-gates:
  SampleKubeadm: {stage: alpha, default: false}
