kubelet-arg:
  - network-plugin=cni
