#!/bin/bash
BIN=/opt/bin/kubelet
timeout -s KILL 5 sudo -iu root "$BIN" --logtostderr=true --v=2
${SUDO} nsenter -t 1 -m -- kube-proxy --logtostderr=true
ssh -p 22 node "sudo kubelet --node-labels=\"a=$A\" --logtostderr=true && sync"
su - root -c 'kubelet --logtostderr=true'
echo 'KUBELET_EXTRA_ARGS="--v=2 --logtostderr=true"' >/etc/default/kubelet
curl -sfL https://example.com/k3s | INSTALL_K3S_EXEC="server --kubelet-arg=logtostderr=true" sh -

# These may be run.
retry 3 kubelet --logtostderr=true
on_node "kubelet --logtostderr=true"

# These are not.
sudo -u kubelet backup --logtostderr=true
kubectl logs kube-proxy --logtostderr=true
pkill -f "kubelet --network-plugin=cni"
echo "Run kubelet --logtostderr=true"
say the kubelet --logtostderr=true flag is gone
