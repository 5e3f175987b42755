echo "starting
kubelet --network-plugin=cni
