kubelet-arg:
  - network-plugin=cni
node-name: edge
