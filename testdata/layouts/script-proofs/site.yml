- hosts: all
  tasks:
  - lineinfile:
      path: /etc/default/kubelet
      line: KUBELET_EXTRA_ARGS=--feature-gates=EphemeralContainers=true
  - lineinfile:
      path: /etc/default/kubelet
      line: 'KUBELET_EXTRA_ARGS="--container-runtime=remote"'
  - copy:
      dest: /etc/default/kubelet
      content: KUBELET_EXTRA_ARGS=--network-plugin=cni
  - lineinfile: path=/etc/default/kubelet line='KUBELET_EXTRA_ARGS=--network-plugin=cni --v=2'
