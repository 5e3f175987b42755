kube-controller-manager-arg: port=0
kube-scheduler-arg+: port=0
