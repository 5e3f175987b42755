#!/bin/sh
kube-apiserver --insecure-port=8080 --insecure-port=0
kubelet --feature-gates=EphemeralContainers=false,EphemeralContainers=true
kubelet --feature-gates="EphemeralContainers=true",AllBeta=true
kubelet --feature-gates=AllBeta=true,"EphemeralContainers=true"
kubelet --feature-gates="$EXTRA",EphemeralContainers="true",AllBeta=true
kubectl -n web run a -f b
kubeadm --v=5 init --feature-gates=IPv6DualStack=true
kubelet --fail-cgroupv1=False --event-qps 0
