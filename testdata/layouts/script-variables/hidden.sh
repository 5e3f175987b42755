address="127.0.0.1 --anonymous-auth=false"
kube-apiserver --insecure-bind-address=$address
: "${KUBELET_OPTS:=--network-plugin=cni}"
